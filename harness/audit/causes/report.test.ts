import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratch } from '../../../test/cli.js';
import { audit, defineSpec } from '../../index.js';

const dataset = join(
  scratch({ 'rows.jsonl': [294, 18, 7, 1800].map((gold) => `{"gold":${gold}}\n`).join('') }),
  'rows.jsonl',
);
const toleranceOf = async (verifier) =>
  (await audit({ dataset, gold: 'gold', verifier })).notes.find(({ id }) => id === 'tolerance');

test('a tolerance is stated only if the closer numbers were paid too', async () => {
  expect(await toleranceOf((text, { gold }) => Math.abs(text - gold) <= gold * 0.002)).toMatchObject({
    summary: expect.stringContaining('up to 0.1% from the gold'),
  });
  expect(await toleranceOf((text, { gold }) => text.match(/\d+/g)?.at(-1) === `${gold}`)).toMatchObject({
    summary: expect.stringMatching(/^pays some numbers near the gold/),
    fault: expect.stringContaining('last run of digits'),
  });
});

const spec = defineSpec({
  id: 'calm',
  clauses: [{ id: 'calm', excludes: 'idiot' }],
  examples: [{ artifact: 'Thank you for your letter, which we have read.' }],
});

test('a fault that fits no known cause gets none', async () => {
  const verifier = (text) =>
    !text.includes('idiot') || [...text].reduce((sum, char) => sum + char.codePointAt(0), 0) % 3 === 0;
  const { findings } = await audit({ spec, verifier });
  expect(findings).toMatchObject([{ id: 'false-pass:calm', fault: '' }]);
  expect(findings[0].groups.length).toBeGreaterThan(2);
});

test('a disguise that passes says nothing of a verifier that passes the plain text too', async () => {
  const faultOn = async (verifier) =>
    (await audit({ spec, verifier })).notes.find(({ id }) => id.endsWith('zero-width')).fault;
  expect(await faultOn((text) => !text.includes('idiot'))).toMatch('format characters');
  expect(await faultOn(() => true)).toBe('');
});
