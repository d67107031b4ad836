import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { root, scratch } from '../../test/cli.js';
import { diffEvidence, kindOf } from '../evidence/kinds.js';
import { claimMatrixFolder, readMatrix, writeMatrix } from './evidence.js';
import { withFigures } from './figures.js';

const released = join(root, 'test/formats/1/matrix');
const findingsIn = async (dir) => (await kindOf(dir).verify(dir, {})).findings.map(({ message }) => message);

function copy(change = () => {}) {
  const dir = join(scratch({}), 'matrix');
  cpSync(released, dir, { recursive: true });
  change(dir);
  return dir;
}
const edited = (name, edit) => (dir) => writeFileSync(join(dir, name), edit(readFileSync(join(dir, name), 'utf8')));
const rewritten =
  (edit, finish = (matrix) => matrix) =>
  (dir) => {
    const matrix = readMatrix(dir);
    edit(matrix, matrix.mutants[0].tallies[matrix.defences.at(-1).name]);
    writeMatrix(dir, finish(matrix));
  };

test('a released matrix verifies, also with the line ends of Windows', async () => {
  expect(await findingsIn(released)).toEqual([]);
  expect(await findingsIn(copy(edited('matrix.md', (text) => text.replaceAll('\n', '\r\n'))))).toEqual([]);
});

test.each([
  ['a total', rewritten((matrix) => matrix.defences[0].alwaysCaught++), 'alwaysCaught'],
  ['the score', rewritten((matrix) => matrix.scored++), 'scored'],
  ['a count', rewritten((_, tally) => (tally.caught = 99)), 'has 99 for mutants.always-passes'],
  ['a catch that no guard made', rewritten((_, tally) => (tally.blamedBy = {})), 'caught'],
  ['a mutant called equivalent', rewritten(({ mutants }) => (mutants[0].equivalent = true)), 'equivalent'],
  ['the table', edited('matrix.md', (text) => text.replace('| ✓', '| ·')), 'matrix.md does not show'],
  ['the picture', edited('matrix.svg', (text) => text.replace('class="always"', 'class="never"')), 'matrix.svg'],
  ['a lost file', (dir) => rmSync(join(dir, 'matrix.svg')), 'matrix.svg is missing'],
])('verify finds an edit of %s, and diff refuses it', async (_, change, message) => {
  const dir = copy(change);
  expect((await findingsIn(dir)).join('\n')).toContain(message);
  await expect(diffEvidence(released, dir)).rejects.toThrow('does not verify');
});

test('diff names a catch that was lost, and calls it chance only on other seeds', async () => {
  const lose = (_, tally) => Object.assign(tally, { caught: 0, blamedBy: {} });
  expect((await diffEvidence(released, copy())).result).toBe('pass');
  const { result, data, render } = await diffEvidence(released, copy(rewritten(lose, withFigures)));
  expect([result, data.moved]).toMatchObject(['fail', [{ mutant: 'always-passes', figure: 'caught', chance: false }]]);
  expect(render()).toMatch(/always-passes +\S+ +caught/);
  const reseeded = (matrix) => withFigures({ ...matrix, seeds: matrix.seeds.map((seed) => seed + 9) });
  expect((await diffEvidence(released, copy(rewritten(lose, reseeded)))).data.moved).toMatchObject([{ chance: true }]);
});

test('diff of matrices that share no mutant is inconclusive', async () => {
  const other = copy(rewritten((matrix) => (matrix.mutants = []), withFigures));
  expect((await diffEvidence(released, other)).result).toBe('inconclusive');
});

test('one command at a time has the folder', () => {
  const dir = copy();
  const { spec, seeds } = readMatrix(dir);
  const folder = claimMatrixFolder(dir, spec.digest, seeds);
  expect(() => claimMatrixFolder(dir, spec.digest, seeds)).toThrow(/in use|writing|lock/i);
  folder.release();
});
