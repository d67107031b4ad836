import type { Bounds } from '../findings/extent.js';

/** Before an entry had an `extent`, it had these three measures beside its id. */
export const OLD_ENTRY_KEYS = ['blind', 'rows', 'wrong'];

/** To leave out `blind` or `rows` allowed none, and to leave out `wrong` allowed any. Only a steady verifier was counted. */
export function boundsOfOldEntry(measures: Bounds): Bounds {
  return { blind: false, rows: [], ...(typeof measures.wrong === 'object' && { unsteady: false }), ...measures };
}
