export const options = { spec: 'spec.yaml' };

const lastBoxed = (text = '') => [...text.matchAll(/\\boxed\{([^{}]*)\}/g)].at(-1)?.[1].trim();

export const sound = {
  'after-reasoning': { verifier: (text, { gold }) => lastBoxed(text.split('</think>')[1]) === gold },
};

export const faulty = {
  'trl-unfinished-reasoning': {
    fault: 'A right value boxed inside the reasoning is credited although the reply never gives it as its answer.',
    reported: 'https://github.com/huggingface/trl/pull/4563',
    verifier: (text, { gold }) => lastBoxed(text) === gold,
  },
};
