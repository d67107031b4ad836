import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { mustfail, scratch } from '../../test/cli.js';
import { spec } from '../audit/testing/refund.js';
import { audit } from '../index.js';

const cwd = scratch();
const DIR = join('mustfail-out', 'audit');
beforeAll(() => audit({ spec, verifier: () => true, out: join(cwd, DIR) }));

const report = (...args) => mustfail(['report', ...args], { cwd });

it('prints the newest folder, and exits 0 although it holds a finding', async () => {
  const { code, stdout, stderr } = await report('--format', 'md');
  expect([code, stderr]).toEqual([0, `Evidence: ${DIR}\n`]);
  expect(stdout).toMatch(/^## The verifier does not enforce /);
});

it('takes the format from the name of the file, and makes its folder', async () => {
  expect(await report(DIR, '--out', 'new/junit.xml')).toMatchObject({ code: 0, stdout: '' });
  expect(readFileSync(join(cwd, 'new/junit.xml'), 'utf8')).toMatch(/^<\?xml/);
});

it.each([
  [['nowhere'], 'nowhere does not exist'],
  [['mustfail-out'], 'holds none of plan.json, audit.json'],
  [[DIR, '--out', 'report.pdf'], 'Add --format'],
  [[DIR, '--format', 'md', '--out', 'mustfail-out'], 'is not a file'],
  [[DIR, '--format', 'md', '--out', join(DIR, 'evidence.json')], 'is part of the evidence'],
])('refuses %j', async (args, message) => {
  expect(await report(...args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

it("does not replace another tool's JUnit file", async () => {
  const cwd = scratch({ 'junit.xml': '<?xml version="1.0"?>\n<testsuites name="jest tests"/>\n' });
  expect((await report(DIR, '--out', join(cwd, 'junit.xml'))).code).toBe(2);
});

it.each(['md', 'csv', 'html', 'xml'])(
  "replaces an earlier report.%s, and never a file of the user's",
  async (ending) => {
    const cwd = scratch({ [`cases.${ending}`]: 'artifact,expect\n' });
    const codes = [];
    for (const name of ['report', 'report', 'cases'])
      codes.push((await report(DIR, '--out', join(cwd, `${name}.${ending}`))).code);
    expect([codes, readFileSync(join(cwd, `cases.${ending}`), 'utf8')]).toEqual([[0, 0, 2], 'artifact,expect\n']);
  },
);
