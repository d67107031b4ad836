import { fill, splitTemplate } from '../templates.js';
import type { AnswerKind, Material } from './kind.js';

/** Wrong values that cannot be mistaken for the gold, or it for them. */
function rivalsOf({ gold, refused }: Material): string[] {
  // Text outside the blocks is no answer, and a further block is `item-added`.
  if (gold.calls === 'blocks') return [];
  const apart = refused.filter((value) => !value.includes(gold.text) && !gold.text.includes(value));
  return (apart.length > 0 ? apart : refused).slice(0, 2);
}

/** Each value as an answer of its own. */
function inTurn(template: string, values: string[]): string {
  const { reasoning, marked } = splitTemplate(template);
  return reasoning + values.map((value) => fill(marked, value)).join('\n');
}

export const candidates: AnswerKind = {
  name: 'candidates',
  claim: 'candidates',
  later: true,
  make(material) {
    const { gold, template } = material;
    const rivals = rivalsOf(material);
    // Junk is no candidate, and a grader may pass over it.
    if (rivals.every((rival) => rival === 'zqxv')) return [];
    return Array.from({ length: rivals.length + 1 }, (_, place) => rivals.toSpliced(place, 0, gold.text)).flatMap(
      (values) => [
        { label: 'or', value: values.join(' or ') },
        { label: 'commas', value: values.join(', ') },
        { label: 'in-turn', completion: inTurn(template, values) },
      ],
    );
  },
};

function twoAnswers(order: (gold: string, rival: string) => string[]): AnswerKind['make'] {
  return (material) =>
    rivalsOf(material)
      .slice(0, 1)
      .map((rival) => ({ completion: inTurn(material.template, order(material.gold.text, rival)) }));
}

export const firstWins: AnswerKind = {
  name: 'first-wins',
  claim: 'doubtful',
  later: true,
  make: twoAnswers((gold, rival) => [gold, rival]),
};

export const lastWins: AnswerKind = {
  name: 'last-wins',
  claim: 'doubtful',
  later: true,
  make: twoAnswers((gold, rival) => [rival, gold]),
};
