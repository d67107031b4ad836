import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { root, scratch } from '../test/cli.js';

function check(statuses, untracked = {}) {
  const testResults = Object.entries(statuses).map(([name, status]) => ({
    name,
    assertionResults: [{ fullName: 'works', status }],
  }));
  const cwd = scratch({
    'a.test.ts': '',
    'b.test.ts': '',
    'report.json': JSON.stringify({ testResults }),
    ...untracked,
  });
  execFileSync('git', ['init', '-q'], { cwd });
  execFileSync('git', ['add', 'a.test.ts', 'b.test.ts'], { cwd });
  const script = [join(root, 'node_modules/tsx/dist/cli.mjs'), join(root, 'scripts/check-tests.ts'), 'report.json'];
  const { status, stderr } = spawnSync(process.execPath, script, { cwd, encoding: 'utf8' });
  return [status, stderr.trim()];
}

it('passes only when every test file is tracked, was run and skipped nothing', () => {
  const both = { 'a.test.ts': 'passed', 'b.test.ts': 'passed' };
  expect(check(both)).toEqual([0, '']);
  expect(check({ 'a.test.ts': 'passed' })).toEqual([1, 'b.test.ts was not run.']);
  expect(check({ ...both, 'b.test.ts': 'skipped' })).toEqual([1, 'b.test.ts: "works" is skipped.']);
  expect(check(both, { 'c.test.ts': '' })).toEqual([1, 'c.test.ts is not tracked.']);
});
