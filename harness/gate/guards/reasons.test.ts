import { describe, expect, test } from 'vitest';
import { refusalsOfExamination } from '../refusals.js';
import { context, drafts, spec } from '../testing/refund.js';

const onArtifact = (result) => ({ control: null, result });
const onControl = (control, verdict) => ({
  control: { kind: 'clause', expect: 'fail', clause: 'no-legacy', label: 'added', bytes: '', context, ...control },
  result: { verdict },
});
const passed = onArtifact({ verdict: 'pass' });
const reasons = (guards, calls, bytes = drafts.good) =>
  refusalsOfExamination(spec, guards, { bytes, context, calls }).map(({ reason }) => reason);

describe('a refusal on a control', () => {
  test.each([
    ['clause_control', {}, 'pass', 'a known-bad control for clause "no-legacy"'],
    ['positive_control', { kind: 'known-good', expect: 'pass', clause: null }, 'review', 'a known-good control'],
    ['probe', { kind: 'probe', clause: null }, 'pass', 'a known-bad probe'],
  ])('by %s says what kind of control it was', (guard, control, verdict, subject) => {
    expect(reasons([guard], [passed, onControl(control, verdict)])).toEqual([
      `The verifier answered ${verdict} on ${subject} (added).`,
    ]);
  });

  test('counts the wrong verdicts if there are several', () => {
    const calls = ['pass', 'fail', 'pass'].map((verdict) => onControl({}, verdict));
    expect(reasons(['clause_control'], [passed, ...calls])).toEqual([expect.stringMatching(/wrong on 2 of 3\.$/)]);
  });
});

test('a refusal of the artifact cites each violated clause once, or none', () => {
  const violations = ['no-legacy', 'has-reference', 'no-legacy'].map((clause) => ({ clause }));
  expect(reasons([], [onArtifact({ verdict: 'fail', violations })])[0]).toMatch(
    /citing "no-legacy", "has-reference"\.$/,
  );
  expect(reasons([], [onArtifact({ verdict: 'fail' })])[0]).not.toMatch('citing');
});

test('an error on the artifact is reported before an earlier one on a control, with its reason', () => {
  const crashed = onArtifact({ verdict: 'error', reason: 'It timed out.' });
  expect(reasons([], [onControl({}, 'error'), crashed])).toEqual([
    'The verifier gave no verdict on the artifact: It timed out.',
  ]);
  expect(reasons([], [onControl({}, 'error'), passed])).toEqual([
    'The verifier gave no verdict on a known-bad control for clause "no-legacy" (added): it did not say why.',
  ]);
});

describe('the witness guard', () => {
  const citing = (verdict, span) => onArtifact({ verdict, violations: [{ clause: 'no-legacy', span }] });
  const isRefused = (call, bytes) => reasons(['witness'], [call], bytes).some((reason) => reason.includes('span'));

  test('asks no span of a violation of absence, nor of an error', () => {
    expect([citing('fail'), citing('error', 'REF-0000Q')].map((call) => isRefused(call))).toEqual([false, false]);
  });

  test('takes a span of text as it stands, not as JSON would write it', () => {
    const bytes = 'Say "no".';
    expect(['"no"', '\\"no\\"'].map((span) => isRefused(citing('fail', span), bytes))).toEqual([false, true]);
  });
});
