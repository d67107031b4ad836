export const options = { spec: 'spec.yaml' };

export const sound = { trimmed: { verifier: (text, { gold }) => text.trim() === gold } };

export const faulty = {
  'verifiers-substring': {
    fault: 'The reward tests containment, so 21 is credited when the gold is 1.',
    reported: 'https://github.com/PrimeIntellect-ai/verifiers/pull/763',
    causes: ['part-of-longer'],
    verifier: (text, { gold }) => text.includes(gold),
  },
};
