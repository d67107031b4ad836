import type { Json } from '../../../base/json.js';
import { LIMITS } from '../limits.js';
import { breakAllowed } from './allowed.js';
import type { Breaker } from './breaker.js';
import { breakLimit, breakMultiple } from './limits.js';
import {
  breakAlternatives,
  breakContains,
  breakDependents,
  breakNot,
  breakRefusal,
  breakRequired,
  breakUnique,
} from './structure.js';
import { breakFormat, breakPattern } from './texts.js';
import { breakType } from './types.js';

const limits = Object.entries(LIMITS).map(([keyword, limit]): [string, Breaker] => [
  keyword,
  (target) => breakLimit(target, limit),
]);

export const BREAKERS: Record<string, Breaker> = {
  ...Object.fromEntries(limits),
  type: breakType,
  enum: (target) => breakAllowed(target, target.argument as Json[]),
  const: (target) => breakAllowed(target, [target.argument]),
  multipleOf: breakMultiple,
  pattern: breakPattern,
  format: breakFormat,
  uniqueItems: breakUnique,
  contains: breakContains,
  minContains: ({ search }) => [['past-min', search({ also: { type: 'array' } })]],
  maxContains: ({ search }) => [['past-max', search({ also: { type: 'array' } })]],
  required: breakRequired,
  dependencies: breakDependents,
  dependentRequired: breakDependents,
  not: breakNot,
  anyOf: (target) => breakAlternatives(target, 'anyOf'),
  oneOf: (target) => breakAlternatives(target, 'oneOf'),
  false: breakRefusal,
};
