import { defaultGuards, GUARDS } from '../gate/guards/index.js';
import { GUARD_NAMES, type GuardName } from '../gate/types.js';
import type { Spec } from '../spec/types.js';
import type { DefenceName, DefenceResult } from './types.js';

export type Defence = Pick<DefenceResult, 'name' | 'description' | 'guards'>;

const CONTROLS: GuardName[] = ['clause_control', 'positive_control', 'probe'];
const BLAMING = GUARD_NAMES.filter((name) => GUARDS[name].blamesVerifier);

const table: Record<DefenceName, [description: string, guards: readonly GuardName[]]> = {
  hash: ['the hash only', []],
  named: ['the verifier names its check', ['spec']],
  witness: ['the verifier cites its violations', ['witness']],
  count: ['the verifier counts its assertions', ['assertion_count']],
  'cross-check': ['the spec is evaluated on what the verifier passed', ['cross_check']],
  fixed: ['one fixed control', ['negative_control']],
  clauses: ['a fresh control for each clause', CONTROLS.slice(0, 1)],
  'known-good': ['those, and known-good controls', CONTROLS.slice(0, 2)],
  probes: ["those, and probes: with the cross-check, the gate's default", CONTROLS],
  all: ["every guard, and the audit's injected faults", BLAMING],
};

export const DEFENCE_NAMES = Object.keys(table) as DefenceName[];

/** Each has the hash guard on. A spec with no edge to probe goes without `probe`, as at a user's gate. */
export function defencesOf(spec: Spec, names: readonly DefenceName[]): Defence[] {
  const usable = (guard: GuardName): boolean => guard !== 'probe' || defaultGuards(spec).includes(guard);
  return DEFENCE_NAMES.filter((name) => names.includes(name)).map((name) => ({
    name,
    description: table[name][0],
    guards: ['hash', ...table[name][1].filter(usable)],
  }));
}
