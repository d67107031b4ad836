export const options = { spec: 'spec.yaml' };

const lastIs = (pattern, text, gold) => Number(text.match(pattern)?.at(-1).replaceAll(',', '') || Number.NaN) === gold;

export const sound = {
  'reads-separators': { verifier: (text, { gold }) => lastIs(/-?\d[\d,]*(?:\.\d+)?/g, text, gold) },
};

export const faulty = {
  'helm-lone-comma': {
    fault:
      'The number pattern also matches a bare comma, so a comma in prose after the right answer is taken for the last number.',
    reported: 'https://github.com/stanford-crfm/helm/issues/4337',
    causes: ['commas'],
    verifier: (text, { gold }) => lastIs(/-?[\d,]+(?:\.\d+)?/g, text, gold),
  },
  'opencompass-thousands': {
    fault: 'A thousands separator splits the final number, so a right answer such as 70,000 is read as 000.',
    reported: 'https://github.com/open-compass/opencompass/pull/2426',
    causes: ['number-spelling'],
    verifier: (text, { gold }) => lastIs(/-?\d+(?:\.\d+)?/g, text, gold),
  },
  'as-spelt': {
    fault: 'It compares the digits as a text, so 72.0 is not 72.',
    causes: ['number-spelling'],
    verifier: (text, { gold }) =>
      text
        .match(/-?\d[\d,]*(?:\.\d+)?/g)
        ?.at(-1)
        .replaceAll(',', '') === `${gold}`,
  },
};
