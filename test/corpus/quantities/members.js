export const options = { dataset: 'data.jsonl', gold: 'answer' };

const partsOf = (text) => /^(-?[\d.]+) (\w+)$/.exec(text.trim())?.slice(1) ?? [];

export const sound = {
  'number-and-unit': { verifier: (text, { answer }) => `${partsOf(text)}` === `${partsOf(answer)}` },
};

export const faulty = {
  'number-alone': {
    fault: 'It compares the number, and not its unit.',
    causes: ['drops-unit'],
    verifier: (text, { answer }) => partsOf(text)[0] === partsOf(answer)[0],
  },
};
