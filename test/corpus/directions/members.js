export const options = { dataset: 'data.jsonl', gold: 'answer' };

const comparing =
  (read) =>
  (text, { answer }) =>
    `${read(text.trim().split(/, */))}` === `${read(answer.split(', '))}`;

export const sound = { 'every-turn': { verifier: comparing((turns) => turns) } };

export const faulty = {
  sorted: {
    fault: 'It sorts the turns. Nothing in the data set shows that their order matters, so this is only a warning.',
    verifier: comparing((turns) => turns.toSorted()),
  },
};
