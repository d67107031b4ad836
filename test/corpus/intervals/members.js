export const options = { dataset: 'data.jsonl', gold: 'answer' };

const without =
  (marks) =>
  (text, { answer }) =>
    text.replace(marks, '') === answer.replace(marks, '');

export const sound = { 'spaces-dropped': { verifier: without(/\s/g) } };

export const faulty = {
  'brackets-dropped': {
    fault: 'It cleans the brackets away, though they say which ends belong to the interval.',
    causes: ['drops-brackets'],
    verifier: without(/[\s()[\]]/g),
  },
};
