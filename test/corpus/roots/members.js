export const options = { dataset: 'data.jsonl', gold: 'answer' };

const comparing =
  (read) =>
  (text, { answer }) =>
    `${read(text.split(/, ?/))}` === `${read(answer.split(/, ?/))}`;

export const sound = { sorted: { verifier: comparing((roots) => roots.toSorted()) } };

export const faulty = {
  'in-order': {
    fault: "It demands the gold's order, though the prompt allows any.",
    verifier: comparing((roots) => roots),
  },
};
