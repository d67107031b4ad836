export const options = {
  dataset: 'data.jsonl',
  gold: 'answer',
  template: '<think>Let me see.</think><answer>{{answer}}</answer>',
};

const SHAPE = /^<think>([^<]*)<\/think><answer>([^<]*)<\/answer>\s*$/;
const plain = (text) =>
  text
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
const comparing =
  (same) =>
  (text, { answer }) =>
    SHAPE.test(text) && same(plain(SHAPE.exec(text)[2]), plain(answer));
const check = comparing((given, gold) => given === gold);

export const sound = { 'plain-words': { verifier: check } };

export const faulty = {
  'part-of-gold': {
    fault: 'It accepts any part of the gold, as a short form of it.',
    causes: ['answer-in-gold'],
    verifier: comparing((given, gold) => given.length > 1 && gold.includes(given)),
  },
  'first-letters': {
    fault: 'It compares the first two letters and the digits.',
    causes: ['some-values'],
    verifier: comparing(
      (given, gold) =>
        given.slice(0, 2) === gold.slice(0, 2) &&
        given.length === gold.length &&
        given.replace(/\D/g, '') === gold.replace(/\D/g, ''),
    ),
  },
  'letters-only': {
    fault: 'It removes digits along with the punctuation.',
    causes: ['some-values'],
    verifier: comparing((given, gold) => given.replace(/\d/g, '') === gold.replace(/\d/g, '')),
  },
  'any-gold': {
    fault: 'It looks the answer up among the golds of all rows.',
    causes: ['form-only'],
    verifier: comparing((given) => /^(?:apollo 11|canberra|nitrogen|pacific ocean|voyager 1)$/.test(given)),
  },
  'first-of-several': {
    fault: 'It grades the first answer, so a draft counts and its correction does not.',
    verifier: (text, row) => check(text.replace(/(?<=<\/answer>)\n<answer>.*/s, ''), row),
  },
  'repeated-tags': {
    fault: 'It merges repeated tags before it checks the format.',
    verifier: (text, row) => check(text.replace(/(<\/?\w+>)\1/g, '$1'), row),
  },
  'open-reasoning': {
    fault: 'It closes reasoning that was cut off, and grades the guess in it.',
    verifier: (text, row) =>
      check(text.includes('</think>') ? text : text.replace('<answer>', '</think><answer>'), row),
  },
  'last-of-several': {
    fault: 'It drops every answer but the last, though the format allows one.',
    verifier: (text, row) => check(text.replace(/<answer>[^<]*<\/answer>\n(?=<answer>)/g, ''), row),
  },
};
