export const options = { dataset: 'data.jsonl', gold: 'answer' };

const comparing =
  (read) =>
  (text, { answer }) =>
    /^\d+-\d+-\d+$/.test(text) && `${read(text.split('-'))}` === `${read(answer.split('-'))}`;

export const sound = { 'each-part': { verifier: comparing((parts) => parts) } };

export const faulty = {
  'parts-as-a-set': {
    fault: 'To forgive other formats, it compares the parts of a date without their order.',
    causes: ['ignores-order'],
    verifier: comparing((parts) => parts.toSorted()),
  },
};
