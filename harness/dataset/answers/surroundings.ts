import { fill, partsOf, REASONING } from '../templates.js';
import type { AnswerKind } from './kind.js';

const LONG = Array(200).fill('That has been checked once more.').join(' ');

/** Puts text where a model reasons: in the template's own reasoning if it has any, or else before the answer. */
function reasoned(template: string, text: string, gold: string): string {
  const { reasoning, marked } = partsOf(template);
  return (reasoning ? reasoning.replace(/>\s*/, (opening) => `${opening}${text} `) : `${text}\n`) + fill(marked, gold);
}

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
