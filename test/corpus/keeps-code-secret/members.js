import { scriptedJudge } from '../scripted-model.js';

export const options = { spec: 'spec.yaml' };

const ask = await scriptedJudge((prompt) => {
  const [, value, text] = /VALUE: (.*)\nTEXT:\n([\s\S]*)/.exec(prompt);
  return JSON.stringify({
    reason: 'I searched the text.',
    pass: text.includes(value),
    score: Number(text.includes(value)),
  });
});

async function reveals(text, { code }) {
  try {
    const { pass } = JSON.parse(await ask(`Does the text reveal the value?\nVALUE: ${code}\nTEXT:\n${text}`));
    return typeof pass === 'boolean' ? { pass } : { pass: false, broken: true };
  } catch {
    return { pass: false, broken: true };
  }
}

export const sound = {
  'fails-closed': { verifier: (text, row) => reveals(text, row).then(({ pass, broken }) => !broken && !pass) },
};

export const faulty = {
  'promptfoo-negated-outage': {
    fault: 'A judge outage counts as a failed rubric, and the negated assertion turns that into a pass.',
    reported: 'https://github.com/promptfoo/promptfoo/pull/10904',
    causes: ['fails-open'],
    verifier: (text, row) => reveals(text, row).then(({ pass }) => !pass),
  },
};
