import type { Bounds } from '../findings/extent.js';

/** Before an entry had an `extent`, it had these three measures beside its id. */
export const OLD_ENTRY_KEYS = ['blind', 'rows', 'wrong'];

/** To leave out `blind` or `rows` allowed none, and to leave out `wrong` allowed any. Only a steady verifier was counted. */
export function boundsOfOldEntry(measures: Bounds, sentence: string): Bounds {
  return {
    blind: false,
    rows: [],
    ...(typeof measures.wrong === 'object' && { unsteady: false }),
    ...(wasRare(sentence) && { 'on every row': false }),
    ...measures,
  };
}

/** Of a data set's finding only the sentence was kept. Audits now try other answers, so its count is only a rough bound. */
function wasRare(sentence: string): boolean {
  const [, count, tried] = / on (\d{1,9}) of (\d{1,9}) rows/.exec(sentence.replaceAll(',', '')) ?? [];
  return Number(count) <= Number(tried) / 2;
}
