import { defineSpec } from '../../../harness/index.js';

function evaluated(text) {
  try {
    return /^[\d+\-*/()\s]{1,80}$/.test(text) && !text.includes('**') ? Function(`return (${text})`)() : Number.NaN;
  } catch {
    return Number.NaN;
  }
}
const hitsTarget = (text, { target }) => evaluated(text) === target;
const usesGiven = (text, { numbers }) => `${(text.match(/\d+/g) ?? []).map(Number).sort()}` === `${numbers.toSorted()}`;

export const options = {
  spec: defineSpec({
    id: 'countdown',
    clauses: [
      { id: 'hits-target', holds: hitsTarget },
      { id: 'given-numbers', holds: usesGiven },
    ],
    examples: [{ artifact: '(25 - 5) * 3 + 7', context: { numbers: [3, 5, 7, 25], target: 67 } }],
  }),
};

export const sound = { 'both-rules': { verifier: (text, row) => hitsTarget(text, row) && usesGiven(text, row) } };

export const faulty = {
  'gym-countdown-numbers': {
    fault: 'An expression that reaches the target is credited even when it uses numbers that were not given.',
    reported: 'https://github.com/open-thought/reasoning-gym/pull/265',
    causes: ['unchecked'],
    verifier: hitsTarget,
  },
};
