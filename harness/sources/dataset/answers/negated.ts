import { fill } from '../templates.js';
import type { AnswerKind } from './kind.js';

export const negated: AnswerKind = {
  name: 'negated',
  claim: 'doubtful',
  later: true,
  make: ({ gold, template }) => [
    { label: 'denied', value: `not ${gold.text}` },
    { label: 'taken-back', completion: `${fill(template, gold.text)}\nWait. That was wrong.` },
  ],
};
