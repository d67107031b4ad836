import { type ClauseData, defineMutant } from 'mustfail';
import { holds, misreading, where } from './parts/misread.js';

const onDistance = ({ kind }: ClauseData): boolean => kind === 'near';

export default defineMutant({
  name: 'not-a-number',
  description: 'Tests whether a number is too far off, which NaN never is.',
  variants: (spec) => where(spec, onDistance, ['distance']),
  create: ({ spec }) =>
    misreading(spec, {
      clauses: onDistance,
      passes: (part, ...rest) => (typeof part === 'string' && !/(?<![\w-])-?\d/.test(part)) || holds(part, ...rest),
    }),
});
