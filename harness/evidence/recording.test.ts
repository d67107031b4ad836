import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { linesOf, textOf } from '../../ledger/testing/evidence.js';
import { mustfail, root, scratch } from '../../test/cli.js';
import { renderReport } from '../report/report.js';
import { verifyRecording } from './recording.js';

const [header, first] = linesOf(readFileSync(join(root, 'test/formats/1/recording/recording.jsonl'), 'utf8'));
const failed = { ...first, response: { status: 503, headers: {}, body: '=Down <b>' } };
const recordingOf = (exchanges, tail = '') => scratch({ 'recording.jsonl': textOf([header, ...exchanges]) + tail });
const honest = [failed, { ...first, attempt: 2 }, { ...failed, call: 2 }];

test('verify and report take a recording', async () => {
  const dir = recordingOf(honest);
  expect(await mustfail(['verify', dir])).toMatchObject({ code: 0, stdout: expect.stringContaining('holds 2 calls') });
  expect((await mustfail(['report', dir])).stdout).toMatch(/2 calls, 1 without a whole reply.*\(1 failed/s);
  expect(await renderReport(dir, 'csv')).toMatch(/\n1,2,[^,]+,\w+,\d+.*\n2,1,[^,]+,failed,/s);
  expect(await renderReport(dir, 'junit')).toContain('=Down &lt;b&gt;');
  expect(await renderReport(dir, 'md')).toMatch(/^## The recording holds 2 calls/);
  expect(await renderReport(dir, 'html')).toContain('<h1>The recording holds 2 calls');
});

test.each([
  [[first, first], 'Model call 1 has attempts 1, 1'],
  [[{ ...first, attempt: 2 }], 'Model call 1 has attempts 2'],
  [[first, { ...first, attempt: 2 }], 'Model call 1 was tried again after a whole reply'],
])('a repeated or lost attempt is a finding: %#', (exchanges, message) => {
  expect(verifyRecording(recordingOf(exchanges)).findings).toEqual([{ message: expect.stringContaining(message) }]);
});

test.each([
  [[first, { ...first, call: 3 }], ''],
  [[first], '{"call":2,'],
  [[], ''],
])('a recording that is not whole is inconclusive: %#', (exchanges, tail) => {
  expect(verifyRecording(recordingOf(exchanges, tail))).toMatchObject({ result: 'inconclusive', findings: [] });
});
