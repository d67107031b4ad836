import { checkKnown } from '../base/usage.js';
import { drawControls } from '../controls/draw.js';
import type { Spec } from '../spec/types.js';
import { GUARD_NAMES, type GuardName } from './types.js';

const ALWAYS_ON: readonly GuardName[] = ['receipt', 'verifier_error', 'predicate'];

/** These look at the delivery; the rest look at the verification, and reach the delivery through the receipt. */
export const DELIVERY_GUARDS: readonly GuardName[] = ['receipt', 'signature', 'hash'];

/** Every guard that is on, once and in order. A name that is no guard's is an error, never a guard left off. */
export function withAlwaysOn(guards: readonly GuardName[]): GuardName[] {
  for (const name of guards) checkKnown('guard', name, GUARD_NAMES);
  return GUARD_NAMES.filter((name) => ALWAYS_ON.includes(name) || guards.includes(name));
}

/** Those that need nothing from a verifier but its verdict. Some specs have no edge to probe, and go without. */
export function defaultGuards(spec: Spec): GuardName[] {
  const { controls } = drawControls(spec, { seed: 0, kinds: ['probe'], depth: 'gate' });
  const hasEdges = controls.some(({ kind }) => kind === 'probe');
  return ['hash', 'clause_control', 'positive_control', ...(hasEdges ? (['probe'] as const) : [])];
}
