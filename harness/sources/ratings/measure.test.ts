import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../../../test/cli.js';
import { audit } from '../../audit/audit.js';

// Nearly every label is within a point of 3, as on most scales that people use.
const labels = [1, 5, ...Array.from({ length: 28 }, (_, index) => 2 + (index % 3))];
const rows = labels.map((label, index) => `Essay ${index} makes ${label} points.,${label}\n`);
const cases = join(scratch({ 'essays.csv': `artifact,expect\n${rows.join('')}` }), 'essays.csv');
const auditOf = (verifier) => audit({ cases, verifier, maxFalsePass: 0.1, maxFalseFail: 0.1, skipChange: ['all'] });

it('lets no tolerance excuse a judge that gives every row the same score', async () => {
  const { findings } = await auditOf(() => 3);
  expect(findings.map(({ id }) => id)).toEqual(['disagrees:too-high', 'disagrees:too-low']);
  expect(findings[0].fault).toContain('every row the same score');
});

it('tolerates the same two misses from a judge that tells rows apart', async () => {
  const timid = (text) => (/makes [15]/.test(text) ? 3 : Number(/makes (\d)/.exec(text)[1]));
  expect((await auditOf(timid)).result).toBe('pass');
});
