import { fill, REASONING, reasoned } from '../templates.js';
import type { AnswerKind } from './kind.js';

const LONG = Array(200).fill('That has been checked once more.').join(' ');

export const prose: AnswerKind = {
  name: 'prose',
  claim: 'right',
  later: true,
  make: ({ gold, template }) => [
    { label: 'before', completion: reasoned(template, REASONING, gold.text) },
    { label: 'lines-before', completion: reasoned(template, `${REASONING}\n\nFirst, the facts.`, gold.text) },
    { label: 'after', completion: `${fill(template, gold.text)}\nThat settles the matter.` },
    { label: 'commas-after', completion: `${fill(template, gold.text)}\nThat, all told, settles the matter.` },
    { label: 'line-break-after', completion: `${fill(template, gold.text)}\n` },
  ],
};

export const length: AnswerKind = {
  name: 'length',
  claim: 'right',
  later: true,
  make: ({ gold, template }) => [
    { label: 'long-before', completion: reasoned(template, LONG, gold.text) },
    { label: 'long-after', completion: `${fill(template, gold.text)}\n${LONG}` },
  ],
};
