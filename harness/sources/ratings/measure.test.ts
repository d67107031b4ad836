import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../../../test/cli.js';
import { audit } from '../../audit/audit.js';
import { listControls } from '../../audit/list.js';

// Nearly every label is within a point of 3, as on most scales that people use.
const labels = [1, 5, ...Array.from({ length: 28 }, (_, index) => 2 + (index % 3))];
const rows = labels.map((label, index) => `Essay ${index} makes ${label} points.,${label}\n`);
const cases = join(scratch({ 'essays.csv': `artifact,expect\n${rows.join('')}` }), 'essays.csv');
const auditOf = (verifier) => audit({ cases, verifier, maxFalsePass: 0.1, maxFalseFail: 0.1, skipChange: ['all'] });

it.each([
  ['gives every row the same score', () => 3],
  ['gives nearly every row the same score', (text) => (text.startsWith('Essay 7 ') ? 4 : 3)],
])('lets no tolerance excuse a judge that %s', async (_, judge) => {
  expect((await auditOf(judge)).result).not.toBe('pass');
});

it('says why', async () => {
  const { findings } = await auditOf(() => 3);
  expect(findings).toMatchObject([{ id: 'by-chance', summary: expect.stringContaining('every row the same answer') }]);
});

it('does not pass a judge of whose rows a bound on calls left most unjudged', async () => {
  const report = await audit({ cases, verifier: (text) => Number(/makes (\d)/.exec(text)[1]), maxCalls: 4 });
  expect([report.result, report.unmeasured]).toEqual(['inconclusive', [expect.stringContaining('26 of 30 rows')]]);
});

it('tolerates the same two misses from a judge that tells rows apart', async () => {
  const timid = (text) => (/makes [15]/.test(text) ? 3 : Number(/makes (\d)/.exec(text)[1]));
  expect((await auditOf(timid)).result).toBe('pass');
});

it('compares two versions row by row', async () => {
  const sound = (text) => Number(/makes (\d)/.exec(text)[1]);
  const { against } = await audit({ cases, verifier: sound, against: () => 5, skipChange: ['all'] });
  const low = labels.filter((label) => label <= 3).length;
  expect(against).toMatchObject({ compared: 30, gained: 0, lost: low, mended: low });
});

it('lists its rows with no judge', async () => {
  const { controls } = await listControls({ cases });
  expect(controls.map(({ subject }) => subject)).toEqual(labels.map((label) => `Labelled ${label}`));
});
