// Fails unless every test file is tracked, was run, and had all of its tests pass.
// Usage: tsx scripts/check-tests.ts REPORT.json...   (reports from vitest's JSON reporter)
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { relative } from 'node:path';

interface Report {
  testResults: { name: string; assertionResults: { fullName: string; status: string }[] }[];
}

const TEST_FILE = /\.(test|spec)\.[cm]?[jt]sx?$|(^|\/)test_[^/]*\.py$/;
/** `python/package.python.test.ts` runs each file of the first, and `examples/pytest.python.test.ts` the second. */
const RUN_BY_PYTEST = /^python\/tests\/[^/]+$|^examples\/python-script\/test_check\.py$/;

function testFiles(...flags: string[]): string[] {
  const listed = execFileSync('git', ['ls-files', '-z', ...flags], { encoding: 'utf8' });
  return listed.split('\0').filter((file) => TEST_FILE.test(file) && !RUN_BY_PYTEST.test(file));
}

const results = process.argv.slice(2).flatMap((file) => (JSON.parse(readFileSync(file, 'utf8')) as Report).testResults);
const run = new Map(results.map(({ name, assertionResults }) => [relative('.', name), assertionResults]));
const tracked = testFiles('--cached');
const present = new Set([...run.keys(), ...testFiles('--others', '--exclude-standard')]);
const tests = [...run].flatMap(([file, inFile]) => inFile.map((test) => ({ file, ...test })));
const notPassed = tests.filter(({ status }) => status !== 'passed');

const problems = [
  ...(tracked.length === 0 ? ['No test file is tracked.'] : []),
  ...[...present].filter((file) => !tracked.includes(file)).map((file) => `${file} is not tracked.`),
  ...tracked.filter((file) => !run.get(file)?.length).map((file) => `${file} was not run.`),
  ...notPassed.map(({ file, fullName, status }) => `${file}: "${fullName}" is ${status}.`),
];
for (const problem of problems) console.error(problem);
console.log(`${tests.length - notPassed.length} passed, ${notPassed.length} failed`);
process.exitCode = problems.length > 0 ? 1 : 0;
