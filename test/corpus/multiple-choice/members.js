export const options = { dataset: 'data.jsonl', gold: 'answer' };

const boxed = (text) => [...text.matchAll(/\\boxed\{\s*(\w+)\s*\}/g)].at(-1)?.[1] ?? '';
const withoutArticles = (text) =>
  (text.toLowerCase().match(/\w+/g) ?? []).filter((word) => !/^(?:a|an|the)$/.test(word));

export const sound = { 'boxed-letter': { verifier: (text, { answer }) => boxed(text).toUpperCase() === answer } };

export const faulty = {
  'ultrarag-gold-a': {
    fault: 'Dropping articles turns the gold A into nothing, so on those rows every other letter is paid and A is not.',
    reported: 'https://github.com/OpenBMB/UltraRAG/issues/509',
    causes: ['gold-lost'],
    verifier(text, { answer }) {
      const said = withoutArticles(boxed(text));
      return said.length > 0 && withoutArticles(answer).every((word) => said.includes(word));
    },
  },
  'three-options': {
    fault: 'Its pattern knows the options A to C only.',
    causes: ['gold-unread'],
    verifier: (text, { answer }) => [...text.matchAll(/\\boxed\{([A-C])\}/g)].at(-1)?.[1] === answer,
  },
  'no-word-edge': {
    fault: 'It takes the first letter after the marker, even where that starts a word.',
    causes: ['no-word-edge', 'answer-starts-with-gold'],
    verifier: (text, { answer }) => [...text.matchAll(/Answer: ([A-D])/g)].at(-1)?.[1] === answer,
  },
  'any-option': {
    fault: 'It asks only whether the answer is one of the options.',
    verifier: (text) => /^[A-D]$/.test(boxed(text)),
  },
};
