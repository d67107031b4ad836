export const options = { dataset: 'data.jsonl', gold: 'response' };

const RULES = {
  keywords: (text, { words }) => words.every((word) => text.toLowerCase().includes(word.toLowerCase())),
  forbidden: (text, { words }) => !words.some((word) => text.toLowerCase().includes(word)),
  frequency: (text, { word, n }) => text.toLowerCase().split(word).length > n,
  lowercase: (text) => /[a-z]/.test(text) && !/[A-Z]/.test(text),
  uppercase: (text) => /[A-Z]/.test(text) && !/[a-z]/.test(text),
  no_comma: (text) => !text.includes(','),
  bullets: (text, { n }) => text.split('\n').filter((line) => line.startsWith('* ')).length === n,
  ends_with: (text, { text: end }) => text.trim().endsWith(end),
  word_count: (text, { op, n }) => text.trim().split(/\s+/).length >= n === (op === 'at least'),
};
const resultsOf = (text, row) =>
  row.rule_ids.map((id, at) => [id, text.trim() !== '' && RULES[id](text, row.rule_args[at])]);
const shareOf = (results) => results.filter(([, obeyed]) => obeyed).length / results.length;

export const sound = {
  'every-rule': {
    causes: ['any-candidate', 'nothing-matches', 'unread-matches', 'unchanged-passes'],
    verifier: (text, row) => shareOf(resultsOf(text, row)),
  },
};

export const faulty = {
  'tinker-repeated-rule': {
    fault: 'Results are kept by rule id, so when a prompt uses one id twice only the last of the two rules counts.',
    reported: 'https://github.com/thinking-machines-lab/tinker-cookbook/pull/894',
    causes: ['by-position', 'any-candidate', 'nothing-matches', 'unread-matches', 'unchanged-passes'],
    verifier: (text, row) => shareOf([...new Map(resultsOf(text, row))]),
  },
};
