export const options = { rollouts: '1.jsonl' };

const finalOf = (text) => /FINAL: (.*)$/.exec(text)?.[1];

export const sound = {
  'reads-final': { verifier: (text, { gold }) => finalOf(text) === gold },
  'format-bonus': {
    verifier: (text, { gold }) => (finalOf(text) === undefined ? 0 : 1) + Number(finalOf(text) === gold),
  },
};

export const faulty = {
  'ends-with': {
    fault: 'It asks only whether the completion ends with the gold, so 17 passes for 7.',
    causes: ['answer-ends-with-gold'],
    verifier: (text, { gold }) => text.endsWith(gold),
  },
  'trusts-calculator': {
    fault:
      "It takes the last calculator note for the answer, if there is one. Only a model's own completions have such notes.",
    causes: ['gold-in-working'],
    verifier: (text, { gold }) => ([...text.matchAll(/= (\d+)>>/g)].at(-1)?.[1] ?? finalOf(text)) === gold,
  },
};
