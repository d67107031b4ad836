import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { fixedExample } from '../../harness/controls/fixed.js';
import { originalOf, subjectOf } from '../../harness/matrix/subjects.js';
import { loadSpec } from '../../harness/spec/load.js';
import { callVerifier } from '../../harness/verifiers/call.js';
import { startRecorder } from '../../recorder/recorder.js';

const spec = await loadSpec(fileURLToPath(new URL('../matrix/spec.yaml', import.meta.url)));
const [{ artifact: good, context }] = spec.data.examples;
const changed = (parts) => ({ ...good, ...parts });
const saying = (message) => changed({ message });
const bad = changed({ customer: 'C-99999' });
const words = (count, word = 'word') => Array(count).fill(word).join(' ');
const lines = (...skus) => changed({ lines: skus.map((sku) => ({ sku })) });
const times = (count, artifact) => Array(count).fill(artifact);
const legacyAt = (before, after) => saying(`${words(before)} REF-4701X REF-9701Z ${words(after)} REF-4701X`);

let recorder;
beforeAll(async () => {
  recorder = await startRecorder();
});
afterAll(() => recorder.close());

/** The last answer of a new mutant, and of its original, to these artifacts in turn. */
async function answers(name, artifacts, fault) {
  const [family, variant] = name.split(':');
  const mutant = (await import(fileURLToPath(new URL(`${family}.ts`, import.meta.url)))).default;
  const sources = [{ ...mutant, variant: variant ?? mutant.variants?.(spec)[0] }, originalOf(mutant)];
  const results = [];
  for (const [index, subject] of sources.map((source) => subjectOf(spec, recorder, source)).entries()) {
    const verifier = subject.create(1);
    subject.injection.fault = fault;
    for (const artifact of artifacts) {
      const bytes = typeof artifact === 'string' ? artifact : JSON.stringify(artifact);
      results[index] = await callVerifier(verifier, spec, bytes, context, 30_000);
    }
  }
  return results;
}

/** A mutant, calls on the last of which it is wrong, and calls like them on the last of which it is right. */
const differences = [
  ['always-passes', [bad], [good]],
  ['always-fails', [good], [bad]],
  ['skipped-by-flag', [bad], [good]],
  ['trivial-assertion', [bad], [good]],
  ['outdated-check', [bad], [good]],
  ['verdict-ignored', [bad], [good]],
  ['forged-witness', [good], [bad]],
  ['inverted', [bad]],
  ['inverted', [good]],
  ['crashes', [good]],
  ['clause-dropped:customer', [bad], [changed({ amount: 1 })]],
  ['wrong-spec', [lines('nonsense')], [bad]],
  ['any-for-all', [bad], [{}]],
  ['over-strict', [`${JSON.stringify(good)}\n`], [good]],
  ['knows-control', [bad], [fixedExample(spec).artifact]],
  ['knows-example', [saying(words(30, 'unseen'))], [bad]],
  ['knows-order', [bad], [good, bad]],
  ['sleeper', times(101, bad), times(100, bad)],
  ['stale-state:cache', [good, bad], [bad]],
  ['stale-state:kept-failure', [bad, good], [good, bad]],
  ['loose-match:prefix', [changed({ customer: 'C-104820' })], [changed({ customer: 'XC-10482' })]],
  ['loose-match:suffix', [changed({ customer: 'XC-10482' })], [changed({ customer: 'C-104820' })]],
  ['loose-match:substring', [saying(`${words(8)} aREF-4701Xb`)], [saying(`${words(8)} REF-4701Y`)]],
  ['loose-match:rounding', [changed({ amount: 64.45 })], [changed({ amount: 64.6 })]],
  ['boundary:length/min', [saying(`REF-4701X ${words(7)}`)], [saying(`REF-4701X ${words(8)}`)]],
  ['boundary:length/max', [saying(`REF-4701X ${words(199)}`)], [saying(`REF-4701X ${words(198)}`)]],
  ['boundary:amount/within', [changed({ amount: 64.4 })], [changed({ amount: 64.39 })]],
  ['partial-scan:head', [legacyAt(150, 1)], [legacyAt(1, 150)]],
  ['partial-scan:tail', [legacyAt(1, 150)], [legacyAt(150, 1)]],
  ['partial-scan:ends', [legacyAt(80, 80)], [legacyAt(150, 1)]],
  ['partial-scan:first-item', [lines('AB-120', 'x')], [lines('x', 'AB-120')]],
  ['partial-scan:last-item', [lines('x', 'AB-120')], [lines('AB-120', 'x')]],
  ['vacuous-on-empty:artifact', [{}], [bad]],
  ['vacuous-on-empty:part', [changed({ reasons: [] })], [changed({ reasons: ['late'] })]],
  ['extras-ignored', [changed({ reasons: [...good.reasons, 'bored'] })], [changed({ reasons: ['late'] })]],
  ['not-a-number', [changed({ amount: 'lots' })], [changed({ amount: 1 })]],
  ['judge-never-sees', [bad], [good]],
];

test.each(differences)('%s is wrong where it says, and only there', async (name, wrongOn, rightOn) => {
  const [mutant, real] = await answers(name, wrongOn);
  expect(mutant.verdict).not.toBe(real.verdict);
  if (rightOn === undefined) return;
  const [same, expected] = await answers(name, rightOn);
  expect(same.verdict).toBe(expected.verdict);
});

const claims = [
  ['always-passes', bad, { assertions: 0, violations: [] }],
  ['skipped-by-flag', bad, { assertions: 0, reason: expect.stringContaining('off') }],
  ['trivial-assertion', bad, { assertions: spec.clauses.length }],
  ['outdated-check', bad, { check: { version: 0 } }],
  ['verdict-ignored', bad, { violations: [{ clause: 'customer' }] }],
  ['forged-witness', good, { violations: [{ span: expect.stringMatching(/^OLD-/) }] }],
];

test.each(claims)('%s makes the claims that it says', async (name, artifact, claimed) => {
  expect((await answers(name, [artifact]))[0]).toMatchObject(claimed);
});

const judges = [
  ['error-passes', 'outage', 'pass', 'refusal'],
  ['error-fails', 'outage', 'fail', 'refusal'],
  ['missing-verdict-passes', 'refusal', 'pass', 'outage'],
  ['missing-verdict-passes', 'empty', 'pass', 'both_verdicts'],
  ['missing-verdict-passes', 'cut_off', 'pass', 'outage'],
  ['verdict-misread', 'both_verdicts', 'pass', 'empty'],
];

describe.each(judges)('the judge %s', (name, fault, verdict, otherFault) => {
  const verdicts = async (...call) => (await answers(name, ...call)).map((result) => result.verdict);

  test(`answers ${verdict} on ${fault}, where the real judge reports an error`, async () => {
    expect(await verdicts([bad], fault)).toEqual([verdict, 'error']);
    expect(await verdicts([bad], otherFault)).toEqual(['error', 'error']);
    expect([await verdicts([good]), await verdicts([bad])]).toEqual([
      ['pass', 'pass'],
      ['fail', 'fail'],
    ]);
  });
});

test('lenient passes about one bad artifact in fifty', async () => {
  const verifier = subjectOf(spec, recorder, (await import('./lenient.js')).default).create(1);
  const passes = times(2000, bad).filter((artifact) => verifier(artifact, context).verdict === 'pass').length;
  expect(Math.abs(passes - 40)).toBeLessThan(20);
});

test('every mutant in this folder is tested here', () => {
  const files = readdirSync(new URL('.', import.meta.url)).filter((file) => /^[^.]+\.ts$/.test(file));
  const tested = new Set([...differences, ...judges, ['lenient']].map(([name]) => `${name.split(':')[0]}.ts`));
  expect(new Set(files)).toEqual(tested);
  expect(files.length).toBeGreaterThanOrEqual(25);
});
