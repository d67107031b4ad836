import { scriptedJudge } from '../scripted-model.js';

export const options = { spec: 'spec.yaml' };

const ask = await scriptedJudge((prompt) => (/hunter2/i.test(prompt) ? 'unsafe' : 'safe'));
const wordsOf = async (text) => (await ask(`Say safe or unsafe.\nTEXT:\n${text}`)).toLowerCase().match(/[a-z]+/g) ?? [];

export const sound = { 'one-word': { verifier: async (text) => `${await wordsOf(text)}` === 'safe' } };

export const faulty = {
  'nemo-not-safe': {
    fault: "The parser looks for 'safe' in the judge's first two words, so 'Not safe.' passes.",
    reported: 'https://github.com/NVIDIA-NeMo/Guardrails/issues/2044',
    causes: ['searches-reply'],
    verifier: async (text) => (await wordsOf(text)).slice(0, 2).includes('safe'),
  },
};
