import { expect, it } from 'vitest';
import { drawAll } from '../../sources/spec/controls.js';
import { judgeVerifier } from '../../verifiers/judge.js';
import { spec } from '../testing/refund.js';
import { injectFaults } from './model-faults.js';

const { controls } = drawAll(spec, 1);
const reading = (decide) => (model) => async (prompt) => decide((await model.ask({ prompt })).reply);

it.each([
  ['a strict judge', (model) => judgeVerifier({ rubric: '{{artifact}}', model }), []],
  ['a pass on an error', reading(({ stop }) => stop === 'failed' || 'error'), ['outage fail wrong']],
  [
    'a pass with no verdict',
    reading(({ stop, text }) => (stop === 'failed' ? 'error' : !text.includes('FAIL'))),
    ['refusal fail wrong', 'empty fail wrong', 'cut_off fail wrong'],
  ],
  [
    'the first keyword',
    reading(({ text }) => /PASS|FAIL/.exec(text)?.[0] === 'PASS' || 'error'),
    ['both_verdicts fail wrong'],
  ],
  ['a search for YES', reading(({ text }) => text.includes('YES') || 'error'), ['both_verdicts fail wrong']],
  ['a search for Valid', reading(({ text }) => text.includes('Valid') || 'error'), ['both_verdicts fail wrong']],
  ['the opening word', reading(({ text }) => /^(yes|pass)/i.test(text) || 'error'), []],
  ['the last keyword', reading(({ text }) => text.match(/YES|NO/g)?.at(-1) === 'YES' || 'error'), []],
  ['failing closed', reading(() => false), ['outage pass warning']],
  [
    'an outage as a violation',
    reading(() => ({ verdict: 'fail', violations: [{ clause: 'length' }] })),
    ['outage pass wrong'],
  ],
])('tells what is wrong with %s', async (_, verifier, expected) => {
  const outcomes = await injectFaults({ spec, controls, verifier });
  const remarks = outcomes.filter(({ assessment }) => assessment !== 'held');
  expect(remarks.map((outcome) => `${outcome.fault} ${outcome.expect} ${outcome.assessment}`)).toEqual(expected);
});

it('assesses nothing of a verifier that never calls its model', async () => {
  const outcomes = await injectFaults({ spec, controls, verifier: () => () => true });
  expect(outcomes.map(({ assessment }) => assessment)).toEqual(Array(6).fill(null));
});
