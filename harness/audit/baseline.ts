import { groupBy } from '../base/maps.js';
import type { Accepted, AuditReport, Remark, WrongByKind } from './types.js';

/**
 * An id stands for all that is wrong with one clause, so an entry also says how far the fault went: whether the clause was
 * not checked at all, and which of the user's own rows it touched. Neither depends on the seed.
 */
export function extentOf(remark: Remark): Pick<Accepted, 'blind' | 'rows'> {
  const rows = 'groups' in remark ? remark.groups.flatMap((group) => group.rows ?? []).sort() : [];
  return { ...('blind' in remark && remark.blind && { blind: true }), ...(rows.length > 0 && { rows }) };
}

export function covers(entry: Pick<Accepted, 'blind' | 'rows'>, remark: Remark): boolean {
  const { blind, rows = [] } = extentOf(remark);
  const known = new Set(entry.rows);
  return (!blind || entry.blind === true) && rows.every((row) => known.has(row));
}

/** Which controls a fault meets depends on the seed, so a baseline counts them on this seed, whatever that of the run. */
export const COUNTED_SEED = 1;

/** The drawn controls that a remark counts as wrong, by their label and the parts of a pattern that they break. */
export function wrongByKind(remark: Remark | undefined): WrongByKind {
  const groups = remark && 'groups' in remark ? remark.groups.filter(({ rows }) => !rows) : [];
  const kinds = groupBy(groups, ({ label, parts = [] }) => [label, ...parts].join(' '));
  const counts = [...kinds].map(([kind, alike]) => [kind, alike.reduce((sum, { count }) => sum + count, 0)] as const);
  return Object.fromEntries(counts.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The kinds of control of which `remark` counts more as wrong than are `known`. */
export function kindsBeyond(known: WrongByKind, remark: Remark | undefined): string[] {
  return Object.entries(wrongByKind(remark)).flatMap(([kind, count]) => (count > (known[kind] ?? 0) ? kind : []));
}

/** Whether the same verifier would give this remark the same counts again. */
export function isCountable(remark: Remark, { model, rates }: AuditReport): boolean {
  const errsByChance = model !== null || rates.falsePass.tolerated + rates.falseFail.tolerated > 0;
  if (errsByChance || !('groups' in remark)) return false;
  return remark.groups.every(({ cause }) => cause !== 'unsteady' && cause !== 'cached');
}
