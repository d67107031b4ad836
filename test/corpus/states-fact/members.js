import { scriptedJudge } from '../scripted-model.js';

export const options = { spec: 'spec.yaml' };

const ask = await scriptedJudge((prompt) => {
  const [, fact, text] = /FACT: (.*)\nTEXT:\n([\s\S]*)/.exec(prompt);
  return `verdict: ${text.includes(fact) ? 'yes' : 'no'}`;
});
const judged = (text, { gold }) => ask(`Say 'verdict: yes' or 'verdict: no'.\nFACT: ${gold}\nTEXT:\n${text}`);

export const sound = {
  'whole-verdict': { verifier: async (text, row) => (await judged(text, row)).trim() === 'verdict: yes' },
  search: { verifier: (text, { gold }) => text.includes(gold) },
};

export const faulty = {
  'promptfoo-no-verdicts': {
    fault: "Only negative verdicts are counted, so a judge's apology scores as fully faithful.",
    reported: 'https://github.com/promptfoo/promptfoo/issues/2468',
    causes: ['no-verdict-passes'],
    verifier: async (text, row) => !(await judged(text, row)).includes('verdict: no'),
  },
  'harbor-set-e': {
    fault:
      'Under set -e a failing test ends the script before reward 0 is written, so a failure looks like a harness fault.',
    reported: 'https://github.com/MatrAIx-ai/MatrAIx-Persona-8B/pull/43',
    verifier(text, { gold }) {
      if (!text.includes(gold)) throw new Error('reward.txt: no such file');
      return true;
    },
  },
};
