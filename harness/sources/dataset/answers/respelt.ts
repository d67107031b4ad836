import { fill } from '../templates.js';
import { spellingsOf } from '../values/index.js';
import { resemblanceOf } from '../values/number.js';
import type { AnswerKind } from './kind.js';

/** The first of each kind, where the likeliest confusions are. */
const MAX_VALUES = 7;

export const wrongRespelt: AnswerKind = {
  name: 'wrong-respelt',
  claim: 'wrong',
  later: true,
  make: ({ gold, refused, template }) =>
    refused.slice(0, gold.type === 'number' ? MAX_VALUES : 2).flatMap((value) => {
      const origin = resemblanceOf(gold.text, value);
      return spellingsOf(value, gold.type).map(([name, spelling]) => ({
        value,
        label: origin ? `${origin}, ${name}` : name,
        completion: fill(template, spelling),
      }));
    }),
};

export const rightRespelt: AnswerKind = {
  name: 'spelling',
  claim: 'right',
  later: true,
  make: ({ gold }) => spellingsOf(gold.text, gold.type).map(([label, value]) => ({ value, label })),
};

export const otherRight: AnswerKind = {
  name: 'other-right',
  claim: 'right',
  later: true,
  make: ({ gold }) => gold.aliases?.slice(0, MAX_VALUES) ?? [],
};
