export const options = { dataset: 'data.jsonl', gold: 'answer' };

const consonantsOf = (text) => text.replace(/[aeiou]/g, '').replace(/(.)\1/g, '$1');

export const sound = { exact: { verifier: (text, { answer }) => text.trim() === answer } };

export const faulty = {
  'forgives-spelling': {
    fault: 'It forgives slips of spelling, though to mend them is the task.',
    causes: ['unchanged-passes'],
    verifier: (text, { answer }) => consonantsOf(text.trim()) === consonantsOf(answer),
  },
};
