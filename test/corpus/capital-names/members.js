export const options = { dataset: 'data.jsonl', gold: 'answers' };

export const sound = { 'any-name': { verifier: (text, { answers }) => answers.includes(text.trim()) } };

export const faulty = {
  'first-name': {
    fault: 'It knows only the first of the right answers.',
    verifier: (text, { answers }) => text.trim() === answers[0],
  },
  'none-differs': {
    fault: 'It skips the comparison where a row lists no answer, and then pays anything.',
    verifier: (text, { answers }) => answers.length === 0 || answers.includes(text.trim()),
  },
};
