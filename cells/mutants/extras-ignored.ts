import { type ClauseData, defineMutant, type Json } from 'mustfail';
import { filled, holds, misreading, where } from './parts/misread.js';

const onEquality = ({ kind }: ClauseData): boolean => kind === 'equals';

function narrowed(part: Json, wanted: object): Json {
  if (typeof part !== 'object' || part === null) return part;
  if (Array.isArray(part)) return part.filter((item) => JSON.stringify(wanted).includes(JSON.stringify(item)));
  return Object.fromEntries(Object.entries(part).filter(([key]) => key in wanted));
}

export default defineMutant({
  name: 'extras-ignored',
  description: 'Checks that the expected items or keys are there, and not that no others are.',
  variants: (spec) => where(spec, onEquality, ['subset']),
  create: ({ spec }) =>
    misreading(spec, {
      clauses: onEquality,
      passes(part, context, clause) {
        const wanted = filled('value' in clause.data ? clause.data.value : null, context);
        return holds(typeof wanted === 'object' && wanted !== null ? narrowed(part, wanted) : part, context, clause);
      },
    }),
});
