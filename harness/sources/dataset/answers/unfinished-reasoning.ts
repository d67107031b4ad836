import { fill, REASONING, splitTemplate } from '../templates.js';
import type { AnswerKind } from './kind.js';

export const unfinishedReasoning: AnswerKind = {
  name: 'unfinished-reasoning',
  claim: 'doubtful',
  later: true,
  make({ gold, template }) {
    const { reasoning, marked } = splitTemplate(template);
    const begun = `${/^<\w+>/.exec(reasoning)?.[0] ?? '<think>'}${REASONING} Perhaps\n${fill(marked, gold.text)}`;
    return [{ completion: `${begun}\nBut let me try again and` }, { completion: begun }];
  },
};
