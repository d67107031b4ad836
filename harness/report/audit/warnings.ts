import type { AuditFinding, AuditReport } from '../../audit/types.js';
import { groupBy } from '../../base/maps.js';
import { counted } from '../../base/printable.js';

/** A kind of warning that comes more often than this is a habit of the verifier's. */
const FEW = 3;
const MAX_ABOUT_THE_VERIFIER = 4;

/** Every warning, or those that could change what the reader does and then a sentence on where the `rest` are. */
export type WarningsShown = 'all' | { rest: string };

/**
 * The rule knows no kind of warning by name. One with no counterexample tells what the audit left untried, and always
 * shows. Of the others, letting something through or crashing comes before refusing, since only that can ship or reward
 * a wrong answer. A habit is told by its first example, and a habit of refusing is only counted.
 */
export function warningLines({ notes, warnings }: AuditReport, shown: WarningsShown): string[] {
  const all = notes.filter(({ severity }) => severity === 'warning');
  const kinds = [...groupBy(all, ({ kind }) => kind).values()];
  const standing = kinds.flatMap((alike) =>
    alike.length <= FEW ? alike : alike.filter((one) => !isRefusal(one)).slice(0, 1),
  );
  const ofVerifier = standing.filter(({ counterexample }) => counterexample);
  const chosen = new Set([
    ...standing.filter(({ counterexample }) => !counterexample),
    ...ofVerifier.toSorted((a, b) => Number(isRefusal(a)) - Number(isRefusal(b))).slice(0, MAX_ABOUT_THE_VERIFIER),
  ]);
  const lines = all.flatMap((one, index) => (shown === 'all' || chosen.has(one) ? `warning: ${warnings[index]}` : []));
  if (shown === 'all' || lines.length === all.length) return lines;
  const left = kinds.map((alike) => alike.filter((one) => !chosen.has(one)));
  const tally = left.flatMap(({ 0: first, length }) => (first ? `${length} ${first.kind}` : []));
  const count = counted(all.length - lines.length, lines.length > 0 ? 'more warning' : 'minor warning');
  return [...lines, `${count} (${tally.join(', ')}): ${shown.rest}.`];
}

function isRefusal({ counterexample }: AuditFinding): boolean {
  return counterexample?.verdict === 'fail';
}
