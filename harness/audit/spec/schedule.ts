import { digestText } from '../../base/digest.js';
import { MustfailError } from '../../base/error.js';
import { same } from '../../spec/parts.js';
import type { AuditPlan } from '../types.js';
import { type AuditControl, isolates } from './controls.js';

/** The indexes of the controls to run, in order. `reserve` calls are kept back from a bound that allows it. */
export function schedule(controls: AuditControl[], plan: AuditPlan, reserve: number): number[] {
  const round = plan.control === null ? baselineFirst(controls) : replayOf(controls, plan.control);
  const rounds = (count: number): number[] => Array.from({ length: count }, () => round).flat();
  if (plan.maxCalls === null) return rounds(plan.repeats);
  const ranks = ranksIn(round, controls);
  const essential = ranks.filter((rank) => rank <= 0).length;
  const budget = Math.min(plan.maxCalls, Math.max(essential, plan.maxCalls - reserve));
  if (budget >= round.length) return rounds(Math.min(plan.repeats, Math.ceil(budget / round.length))).slice(0, budget);
  const byWorth = [...round.keys()].sort((a, b) => (ranks[a] as number) - (ranks[b] as number));
  const chosen = new Set(byWorth.slice(0, budget));
  return round.filter((_, position) => chosen.has(position));
}

/** A known-good goes first, so that a verifier that cannot run at all shows at once. */
function baselineFirst(controls: AuditControl[]): number[] {
  const all = [...controls.keys()];
  const good = all.filter((index) => controls[index]?.expect === 'pass' && !controls[index].leeway);
  const baseline = good.find((index) => controls[index]?.label === 'example') ?? good[0];
  if (baseline === undefined) return all;
  // The only known-good also keeps its place, where it may follow a known-bad.
  return [baseline, ...all.filter((index) => index !== baseline || (good.length === 1 && index > 0))];
}

/**
 * A verifier that keeps state goes wrong only after an earlier call. So a replay first runs a control with the same
 * context and the opposite verdict, and for a bound also the control just inside it, by which this one is judged.
 */
function replayOf(controls: AuditControl[], id: string): number[] {
  const index = controls.findIndex((control) => control.id === id);
  const control = controls[index];
  if (control === undefined) {
    throw new MustfailError(
      'usage',
      `No control has the id "${id}". Use the spec and seed of the audit that named it.`,
    );
  }
  const other = controls.findIndex(
    ({ expect, leeway, context }) => expect !== control.expect && !leeway && same(context, control.context),
  );
  const neighbour = controls.findIndex(
    ({ bytes, context }) => control.neighbour === digestText(bytes) && same(context, control.context),
  );
  return [neighbour, other, index].filter((found) => found !== -1);
}

/** Lower is worth more: the baseline, then a known-bad for each clause, then the next of each sort in turn. */
function ranksIn(round: number[], controls: AuditControl[]): number[] {
  const seen = new Map<string, number>();
  return round.map((index, position) => {
    const control = controls[index] as AuditControl;
    const plain = isolates(control) && control.kind !== 'probe';
    const sort = JSON.stringify([control.expect, control.clause, plain]);
    const count = seen.get(sort) ?? 0;
    seen.set(sort, count + 1);
    return position === 0 ? -1 : count + (plain ? 0 : 1);
  });
}
