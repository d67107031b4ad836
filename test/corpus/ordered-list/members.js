export const options = { dataset: 'data.jsonl', gold: 'answer' };

const itemsOf = (text) =>
  text
    .trim()
    .split(/\s*,\s*/)
    .filter(Boolean);
const comparing =
  (same) =>
  (text, { answer }) =>
    same(itemsOf(text), itemsOf(answer));

export const sound = { 'every-item': { verifier: comparing((given, gold) => `${given}` === `${gold}`) } };

export const faulty = {
  zip: {
    fault: 'It compares as many items as the answer has.',
    causes: ['given-parts', 'answer-in-gold'],
    verifier: comparing((given, gold) => given.length > 0 && given.every((item, at) => item === gold[at])),
  },
  'gold-first': {
    fault: 'It compares as many items as the gold has.',
    causes: ['allows-more', 'answer-starts-with-gold'],
    verifier: comparing((given, gold) => gold.every((item, at) => item === given[at])),
  },
  'ends-only': {
    fault: 'It compares the length and the two ends.',
    causes: ['some-values'],
    verifier: comparing(
      (given, gold) => given.length === gold.length && given[0] === gold[0] && given.at(-1) === gold.at(-1),
    ),
  },
  sorted: {
    fault: 'It sorts both lists, though the order is the task.',
    causes: ['ignores-order'],
    verifier: comparing((given, gold) => `${given.toSorted()}` === `${gold.toSorted()}`),
  },
  'winner-only': {
    fault: 'It compares the first item, and the others as a set.',
    causes: ['ignores-order', 'some-values'],
    verifier: comparing((given, gold) => given[0] === gold[0] && `${given.toSorted()}` === `${gold.toSorted()}`),
  },
  merged: {
    fault: 'It merges repeated items.',
    verifier: comparing((given, gold) => `${[...new Set(given)]}` === `${gold}`),
  },
};
