import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import alwaysPasses from '../../cells/mutants/always-passes.js';
import { root, scratch } from '../../test/cli.js';
import { draft } from '../controls/testing/specs.js';
import { diffEvidence, kindOf } from '../report/kinds.js';
import { claimMatrixFolder, readMatrix, writeMatrix } from './evidence.js';
import { withFigures } from './figures.js';
import { runMatrix } from './matrix.js';

const released = join(root, 'test/formats/1/matrix');
const findingsIn = async (dir) => (await kindOf(dir).verify(dir, {})).findings.map(({ message }) => message);

function copy(change = () => {}, from = released) {
  const dir = join(scratch({}), 'matrix');
  cpSync(from, dir, { recursive: true });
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

describe('a matrix with its trials', () => {
  const seeds = [1, 2, 3];
  const options = { spec: draft, mutants: [alwaysPasses], defences: ['hash', 'clauses'], seeds };
  const plan = {
    format: 1,
    mustfail: '0',
    spec: draft.data,
    seeds,
    defences: options.defences,
    mutants: ['always-passes'],
    sources: 'a',
  };
  const whole = join(scratch({}), 'matrix');
  const lines = (edit) => edited('trials.jsonl', (text) => edit(text.split('\n')).join('\n'));

  async function run(dir, ran = []) {
    const folder = claimMatrixFolder(dir, plan, 'code');
    const onSeed = (trials) => ran.push(trials.seed) && folder.append(trials);
    folder.finish(await runMatrix({ ...options, done: folder.done, onSeed }));
    folder.release();
  }
  beforeAll(() => run(whole));

  test('verifies from them', async () => {
    expect(await kindOf(whole).verify(whole, {})).toEqual({
      findings: [],
      notes: [],
      shown: 'the matrix derives from its trials',
    });
  });

  test.each([
    [
      'a count with all that follows from it',
      rewritten(
        (_, tally) => Object.assign(tally, { caught: 1, blamedBy: { clause_control: 1 } }),
        (matrix) => ({ ...matrix, ...withFigures(matrix) }),
      ),
      'has 1 for mutants.always-passes.tallies.clauses.caught',
    ],
    ['what shipped', rewritten(({ mutants }) => (mutants[0].tallies.hash.shippedWrong = 0)), 'shippedWrong'],
    ['a cost', rewritten(({ defences }) => (defences[1].calls = 1)), 'defences.clauses.calls'],
    ['a counterexample', rewritten(({ mutants }) => (mutants[0].counterexample.breaks = [])), 'counterexample.breaks'],
    ['the list of mutants', rewritten((matrix) => (matrix.mutants = []), withFigures), 'leaves out always-passes'],
    ['a trial', edited('trials.jsonl', (text) => text.replace('["clause_control"]', '[]')), 'derives as 2'],
    ['a seed', lines((all) => all.toSpliced(2, 1)), 'one line for each of its seeds'],
    ['the log', (dir) => rmSync(join(dir, 'trials.jsonl')), 'trials.jsonl is missing'],
  ])('verify finds an edit of %s', async (_, change, message) => {
    expect((await findingsIn(copy(change, whole))).join('\n')).toContain(message);
  });

  /** As a command that is killed while it writes its second seed leaves it. */
  function killed() {
    const [header, first, second] = readFileSync(join(whole, 'trials.jsonl'), 'utf8').split('\n');
    return scratch({
      'trials.unfinished.jsonl': `${header}\n${first}\n${second.slice(0, 50)}`,
      '.mustfail-resume': 'code',
    });
  }

  test('resumes after the seeds that were finished, to the same bytes', async () => {
    const [dir, ran] = [killed(), []];
    await expect(findingsIn(dir)).rejects.toThrow('is unfinished');
    await run(dir, ran);
    const contents = (folder) => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), 'utf8')]);
    expect([ran, contents(dir)]).toEqual([[2, 3], contents(whole)]);
  });

  test("starts again if a mutant's source has changed, and lets one command at a time have the folder", () => {
    const dir = killed();
    const folder = claimMatrixFolder(dir, { ...plan, sources: 'b' }, 'code');
    expect(folder.done).toEqual([]);
    expect(() => claimMatrixFolder(dir, plan, 'code')).toThrow(/in use|writing|lock/i);
    folder.release();
  });
});
