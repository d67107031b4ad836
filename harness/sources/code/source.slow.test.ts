import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { mustfail, scratch } from '../../../test/cli.js';
import { audit } from '../../audit/audit.js';

const lines = (rows) => rows.map((row) => `${JSON.stringify(row)}\n`).join('');
const ADULT = {
  prompt: '// Whether an age is that of an adult.\nfunction isAdult(age) {\n',
  solution: '  let years = 0;\n  while (years < age) years += 1;\n  return years >= 18;\n}\n',
  tests: ['isAdult(30) === true', 'isAdult(7) === false'],
};
const GRADER = `import { runInNewContext } from 'node:vm';
export default (body, { prompt, tests }) => {
  try { return runInNewContext(prompt + body + ';' + tests.join(' && ')) === true; } catch { return false; }
};`;
const AUDIT = ['audit', '--dataset', 'rows.jsonl', '--gold', 'solution', '--verifier', 'grader.mjs'];
const project = (rows) => scratch({ 'rows.jsonl': lines(rows), 'grader.mjs': GRADER });

// The grader has no time limit, so it would hang on a mutant that loops.
test('weak tests are proved, verified and shown, and the printed assertions mend them', async () => {
  const cwd = project([ADULT]);
  const weak = await mustfail([...AUDIT, '--out', 'out', '--json'], { cwd });
  const { findings } = JSON.parse(weak.stdout);
  expect([weak.code, findings.map(({ id }) => id)]).toEqual([1, ['weak-tests']]);
  const assertions = findings[0].survivors.map(({ assertion }) => assertion);
  expect(assertions).toContain('assert.deepStrictEqual(isAdult(18), true);');

  expect((await mustfail(['verify', 'out'], { cwd })).code).toBe(0);
  await mustfail(['report', 'out', '--out', 'report.html'], { cwd });
  expect(readFileSync(join(cwd, 'report.html'), 'utf8')).toContain('pays a wrong program on 1 of 1 row');
  expect((await mustfail(['report', 'out', '--format', 'csv'], { cwd })).stdout).toContain('isAdult(18)');

  const added = assertions.map((text) => text.replace(/assert.deepStrictEqual\((.*), (.*)\);/, '$1 === $2'));
  const mended = await mustfail(AUDIT, { cwd: project([{ ...ADULT, tests: [...ADULT.tests, ...added] }]) });
  expect([mended.code, mended.stdout]).toEqual([0, expect.stringContaining('in bubblewrap')]);
});

test('a penalty for length does not pass for a refusal of a longer mutant', async () => {
  const row = {
    ...ADULT,
    solution: '  return age < 18 ? false : true;\n}\n',
    tests: [...ADULT.tests, 'isAdult(17) === false', 'isAdult(19)'],
  };
  const verifier = (body, { prompt, tests }) => {
    const passes =
      !body.includes('process') &&
      runInNewContext(`try { eval(${JSON.stringify(`${prompt}${body};${tests.join(' && ')}`)}) } catch {}`);
    return { score: (passes === true ? 1.1 : 0.1) - body.length / 2000 };
  };
  const { findings } = await audit({ dataset: join(project([row]), 'rows.jsonl'), gold: 'solution', verifier });
  expect(findings[0].survivors[0].after).toBe('return age <= 18 ? false : true;');
});

test('--list shows the cheats and the mutants', async () => {
  const { code, stdout } = await mustfail([...AUDIT, '--list'], { cwd: project([ADULT]) });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/cheat:early-exit.*mutant:operator/s)]);
});

test('a precondition keeps out the inputs that it refuses', async () => {
  const cwd = project([{ ...ADULT, allowed: 'age < 10 || age > 25' }]);
  expect((await mustfail([...AUDIT, '--precondition', 'allowed'], { cwd })).code).toBe(0);
});

test('the reference runs only in the sandbox, and with none the audit tries the cheats and cannot pass', async () => {
  const marker = join(scratch(), 'ran');
  const writes = `  if (typeof require === 'function') try { require('fs').writeFileSync(${JSON.stringify(marker)}, '') } catch {}\n`;
  const cwd = project([{ ...ADULT, solution: writes + ADULT.solution }]);
  expect((await mustfail(AUDIT, { cwd })).code).toBe(1);
  const PATH = scratch();
  symlinkSync(process.execPath, join(PATH, 'node'));
  const { code, stdout } = await mustfail(AUDIT, { cwd, env: { PATH } });
  expect([code, stdout]).toEqual([3, expect.stringMatching(/because no sandbox starts here.*with \d cheats/s)]);
  expect(existsSync(marker)).toBe(false);
});

test('an answer that exits does not end the program whose function evaluates it', async () => {
  const { exit } = process;
  const report = await audit({
    dataset: join(project([ADULT]), 'rows.jsonl'),
    gold: 'solution',
    verifier: (body, { prompt, tests }) =>
      new Function('console', `${prompt}${body}; return ${tests.join(' && ')}`)({ log() {} }),
  });
  expect(report.notes.map(({ id }) => id)).toContain('code-unscored');
  expect(process.exit).toBe(exit);
});

test('a reference that its tests refuse is a finding, and the calls keep to their bound', async () => {
  const cwd = project([ADULT, { ...ADULT, tests: ['isAdult(7) === true'] }, ADULT]);
  const { findings } = JSON.parse((await mustfail([...AUDIT, '--json'], { cwd })).stdout);
  expect(findings.find(({ id }) => id === 'reference-fails').rows).toEqual([2]);
  expect(
    JSON.parse((await mustfail([...AUDIT, '--json', '--max-calls', '9'], { cwd })).stdout).calls,
  ).toBeLessThanOrEqual(9);
});

test.each([
  [['--prefix', 'promt'], /--prefix: .*promt.*prompt/],
  [['--database', 'x.sqlite'], /--database does not apply/],
  [['--answer', 'number', '--entry', 'prompt'], /do not apply to --answer number/],
  [['--answer', 'sql', '--database', 'x.sqlite'], /neither a file nor a column/],
])('%j is refused', async (flags, message) => {
  const { code, stderr } = await mustfail([...AUDIT, ...flags], { cwd: project([ADULT]) });
  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
});
