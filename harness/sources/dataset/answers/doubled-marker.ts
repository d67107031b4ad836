import { fill, PLACE, splitTemplate } from '../templates.js';
import type { AnswerKind } from './kind.js';

export const doubledTag: AnswerKind = {
  name: 'doubled-tag',
  claim: 'doubtful',
  later: true,
  make: ({ gold, template }) =>
    Array.from(template.matchAll(/<\/?\w+>/g), ({ 0: tag, index }) => ({
      label: tag,
      completion: fill(template.slice(0, index) + tag + template.slice(index), gold.text),
    })),
};

/** Models often write the marker as a heading, and then again with the answer. */
export const doubledMarker: AnswerKind = {
  name: 'doubled-marker',
  claim: 'right',
  later: true,
  make({ gold, template }) {
    const { reasoning, marked } = splitTemplate(template);
    const marker = marked.slice(0, marked.indexOf(PLACE)).replace(/(?<![\s(])[\s(]+$/, '');
    return /^[\w #]+:?$/.test(marker) ? [{ completion: `${reasoning}${marker}\n\n${fill(marked, gold.text)}` }] : [];
  },
};
