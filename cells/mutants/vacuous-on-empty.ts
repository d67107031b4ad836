import { type ClauseData, defineMutant, type Json } from 'mustfail';
import { holds, misreading, where } from './parts/misread.js';
import { resultOf } from './parts/result.js';

const onPart = ({ at, kind }: ClauseData): boolean => at !== undefined && kind !== 'keyword';
const isEmpty = (value: Json): boolean =>
  value === '' || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);

export default defineMutant({
  name: 'vacuous-on-empty',
  description: 'Passes an empty artifact, or skips a clause whose text or list is empty.',
  variants: (spec) => ['artifact', ...where(spec, onPart, ['part'])],
  create({ spec, variant }) {
    if (variant === 'artifact')
      return (artifact, context) => resultOf(spec, isEmpty(artifact) ? [] : spec.violations(artifact, context));
    return misreading(spec, { clauses: onPart, passes: (part, ...rest) => isEmpty(part) || holds(part, ...rest) });
  },
});
