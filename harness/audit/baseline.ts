import type { Accepted, Remark } from './types.js';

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
