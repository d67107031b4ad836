import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { verifyLedger } from '../../ledger/verify/verify.js';
import { NODE_PARTS, oneFile } from '../pipeline/testing/project.js';
import { diffGrids } from '../report/grid/diff.js';
import { renderReport, reporterOf } from '../report/report.js';
import { painter } from '../report/terminal.js';
import { mergeFolders } from './merge.js';

const program = (sends: string) => `${Object.values(NODE_PARTS).join('')}const t = await draft(); ${sends}`;
const idsOf = (findings) => findings.map(({ id }) => id);

test("a baseline accepts a pipeline's fault in the cells where it was seen, and every report says so", async () => {
  const project = oneFile('a.mjs', program("if (check(t) || !t.includes('ORD-1')) send(t);"));
  const baseline = join(project.root, 'baseline.yaml');
  const run = (more = {}) => project.run({ cells: ['wrong'], baseline, ...more });
  await expect(run()).rejects.toThrow('no such baseline');

  const first = await run({ updateBaseline: true });
  expect([first.report.result, idsOf(first.report.accepted)]).toEqual(['pass', ['shipped:ignored']]);
  expect((await verifyLedger(first.dir)).findings).toEqual([]);
  expect(await renderReport(first.dir, 'junit')).toContain('failures="0" errors="0" skipped="1"');
  expect(await (await reporterOf(first.dir)).terminal(first.dir, false)).toContain('PASS: no new finding.');
  writeFileSync(baseline, readFileSync(baseline, 'utf8').replace('reason: ""', 'reason: Known.'));
  const accepted = readFileSync(baseline, 'utf8');

  const merged = await mergeFolders([first.dir], { out: join(project.root, 'merged'), baseline, onNote() {} });
  expect(merged.report).toMatchObject({ result: 'pass', accepted: [{ reason: 'Known.' }] });

  project.write('a.mjs', program('check(t); send(t);'));
  const worse = await run();
  expect(worse.report.findings).toMatchObject([{ grown: true, beyond: [expect.stringContaining('wrong_promise')] }]);
  expect(await renderReport(worse.dir, 'md')).toContain('goes further than its entry says');
  expect((await diffGrids(first.dir, worse.dir)).render(painter(false))).toMatch(
    /^new .*shipped:ignored.*also wrong_promise/m,
  );

  project.write('a.mjs', program('if (check(t)) send(t);'));
  await run({ cells: ['wrong_promise'], updateBaseline: true });
  expect(readFileSync(baseline, 'utf8')).toBe(accepted);
  expect((await run()).report).toMatchObject({ result: 'pass', gone: ['shipped:ignored'] });
});

test('a report is red where --strict made the command fail', async () => {
  const project = oneFile('a.mjs', program('if (check(t)) send(t);'));
  const { dir, report } = await project.run({ cells: ['verifier_hollow'], strict: true });
  expect(idsOf(report.findings)).toEqual(['shipped-unguarded:hollow']);
  expect(await renderReport(dir, 'junit')).toContain('failures="1"');
});
