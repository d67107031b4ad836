export const options = { dataset: 'data.jsonl', gold: 'answer' };

const comparing =
  (read) =>
  (text, { answer }) =>
    /^\d+\/\d+$/.test(text) && `${read(text.split('/'))}` === `${read(answer.split('/'))}`;

export const sound = { 'both-terms': { verifier: comparing((terms) => terms) } };

export const faulty = {
  'terms-as-a-set': {
    fault: 'It compares the numbers in an answer without their order.',
    causes: ['ignores-order'],
    verifier: comparing((terms) => terms.toSorted()),
  },
};
