export const options = { spec: 'spec.yaml' };

const finalOf = (text) => [...text.matchAll(/#### (-?[\d,]*\.?\d+)/g)].at(-1)?.[1].replaceAll(',', '');

export const sound = { 'whole-text': { verifier: (text, { gold }) => finalOf(text) === gold } };

export const faulty = {
  'verl-tail-window': {
    fault: 'Only the last 300 characters are searched, so a right answer followed by more text scores 0.',
    reported: 'https://github.com/verl-project/verl/pull/7274',
    causes: ['end-only'],
    verifier: (text, { gold }) => finalOf(text.slice(-300)) === gold,
  },
};
