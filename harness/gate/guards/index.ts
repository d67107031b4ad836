import { checkKnown } from '../../base/usage.js';
import { drawControls } from '../../controls/draw.js';
import type { Spec } from '../../spec/types.js';
import { GUARD_NAMES, type GuardName } from '../types.js';
import { assertionCount } from './assertion-count.js';
import { clauseControl, negativeControl, positiveControl, probe } from './controls.js';
import { crossCheck } from './cross-check.js';
import { hash } from './hash.js';
import { predicate } from './predicate.js';
import { receipt } from './receipt.js';
import { signature } from './signature.js';
import { namedSpec } from './spec.js';
import type { Guard } from './types.js';
import { verifierError } from './verifier-error.js';
import { witness } from './witness.js';

export const GUARDS: Record<GuardName, Guard> = {
  receipt,
  signature,
  hash,
  spec: namedSpec,
  verifier_error: verifierError,
  negative_control: negativeControl,
  clause_control: clauseControl,
  positive_control: positiveControl,
  probe,
  assertion_count: assertionCount,
  witness,
  cross_check: crossCheck,
  predicate,
};

/** Every guard that is on, once and in order. An unknown name is an error, so that a slip leaves no guard off. */
export function withAlwaysOn(guards: readonly GuardName[]): GuardName[] {
  for (const name of guards) checkKnown('guard', name, GUARD_NAMES);
  return GUARD_NAMES.filter((name) => GUARDS[name].on === 'always' || guards.includes(name));
}

/** A spec that has no edge to probe goes without `probe`, which would refuse everything for want of a control. */
export function defaultGuards(spec: Spec): GuardName[] {
  const { controls } = drawControls(spec, { seed: 0, kinds: ['probe'], depth: 'gate' });
  const hasEdges = controls.some(({ kind }) => kind === 'probe');
  return GUARD_NAMES.filter((name) => GUARDS[name].on === 'by default' && (hasEdges || name !== 'probe'));
}
