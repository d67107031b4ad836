export const options = { dataset: 'data.jsonl', gold: 'answer' };

const sameWithout =
  (dropped) =>
  (text, { answer }) =>
    text.replace(dropped, '').trim() === answer.replace(dropped, '');

export const sound = { 'punctuation-dropped': { verifier: sameWithout(/\p{P}/gu) } };

export const faulty = {
  'marks-dropped': {
    fault: 'It keeps only letters, digits and spaces, as [^\\w\\s] does in Python, and so loses the vowels.',
    causes: ['drops-marks'],
    verifier: sameWithout(/[^\p{L}\p{N}\s]/gu),
  },
};
