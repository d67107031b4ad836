export const options = { spec: 'spec.yaml' };

const hasBoth = (text) => /\bbilling\b/.test(text) && /\brefund\b/.test(text);
const check = (text) => hasBoth(text) && !/\bspam\b/.test(text);

export const sound = { 'as-a-set': { verifier: check } };

export const faulty = {
  'one-order': {
    fault: 'It looks for both tags with one pattern, and so in one order.',
    causes: ['one-order'],
    verifier: (text) => check(text) && /billing.*refund/s.test(text),
  },
  'inside-words': {
    fault: 'It finds the forbidden tag inside other words too.',
    causes: ['wide-ban'],
    verifier: (text) => hasBoth(text) && !text.includes('spam'),
  },
};
