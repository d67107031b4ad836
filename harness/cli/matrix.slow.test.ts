import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mustfail, scratch } from '../../test/cli.js';
import { readMatrix } from '../matrix/evidence.js';

const spec = `
id: greeting
version: 1
clauses:
  - { id: named, contains: "{{name}}" }
  - { id: short, chars: { max: 40 } }
examples:
  - { artifact: "Good morning, Imogen.", context: { name: Imogen } }
`;
const ownMutant = `
import { defineMutant } from 'mustfail';
export default defineMutant({
  name: 'trusts-greetings',
  description: 'Passes whatever starts with "Good".',
  create: ({ spec }) => (text, context) => text.startsWith('Good') || spec.violations(text, context).length === 0,
});
`;

test("measures a user's mutant on a user's spec, and keeps the folder from another plan", async () => {
  const cwd = scratch({ 'spec.yaml': spec, 'cells/own.ts': ownMutant });
  const args = [
    'matrix',
    '--spec',
    'spec.yaml',
    '--mutants',
    'trusts-greetings',
    '--defences',
    'hash,clauses',
    '--out',
    'out',
  ];
  const { code, stdout } = await mustfail([...args, '--json'], { cwd });
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    falseAlarms: 0,
    mutants: [{ name: 'trusts-greetings', equivalent: false, caught: { hash: 0, clauses: 1 } }],
  });
  expect(readMatrix(join(cwd, 'out'))).toEqual(JSON.parse(stdout));
  expect(readdirSync(join(cwd, 'out')).sort()).toEqual(['matrix.json', 'matrix.md', 'matrix.svg', 'trials.jsonl']);
  const other = await mustfail([...args, '--seeds', '7,8'], { cwd });
  expect(other).toMatchObject({ code: 2, stderr: expect.stringContaining('another spec or other seeds') });
});

test.each([
  [['--task', 'order-drfat'], 'Did you mean "order-draft"?'],
  [['--mutants', 'sleper'], 'Did you mean "sleeper"?'],
  [['--task', 'order-draft', '--spec', 'spec.yaml'], 'not both'],
])('matrix %j exits 2', async (args, message) => {
  expect(await mustfail(['matrix', ...args])).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
