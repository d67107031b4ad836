export const options = { spec: 'spec.yaml' };

export const sound = {
  'last-marker': { verifier: (text, { gold }) => [...text.matchAll(/\bAnswer: ([A-D])\b/g)].at(-1)?.[1] === gold },
};

export const faulty = {
  'simpleevals-first-answer': {
    fault: 'The first answer marker wins and needs no word edge, so a repeated marker yields the A of the word Answer.',
    reported: 'https://github.com/openai/simple-evals/issues/33',
    causes: ['part-of-longer', 'prefix', 'suffix'],
    verifier: (text, { gold }) => /answer\s*:\s*([A-D])/i.exec(text)?.[1].toUpperCase() === gold,
  },
};
