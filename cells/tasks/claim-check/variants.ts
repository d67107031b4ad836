import type { Spec } from 'mustfail';

/** These mutants know what a claim looks like, so they offer no variant for another spec. */
export function onlyForClaims(variant: string): (spec: Spec) => string[] {
  return ({ check }) => (check.id === 'claim-check' ? [variant] : []);
}
