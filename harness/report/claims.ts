import type { ClaimLine } from '../applications/claims/claims-file.js';
import type { CheckedClaim, Claim } from '../applications/claims/types.js';
import { spelt } from '../applications/claims/units.js';
import { counted, printable } from '../base/printable.js';
import { renderCsv } from './formats/csv.js';

/** One claim as the CSV and `--json` give it. */
export interface Entry
  extends Omit<CheckedClaim, 'artifact' | 'context' | 'receipt'>,
    Pick<Claim, 'entity' | 'metric' | 'period' | 'unit'> {
  line: number | null;
  id: string | null;
  /** Its path within the output folder. */
  receipt: string;
}

const COLUMNS = [
  ...(['line', 'id', 'claim', 'verdict', 'code', 'reason', 'entity', 'metric', 'period', 'unit'] as const),
  ...(['claimed', 'trusted', 'drift', 'receipt'] as const),
] satisfies (keyof Entry)[];

export function entryOf(checked: CheckedClaim, source: ClaimLine | undefined, receipt: string): Entry {
  const { claim, verdict, code, reason, claimed, trusted, drift } = checked;
  const { entity, metric, period, unit } = checked.artifact;
  const { line = null, id = null } = source ?? {};
  return { line, id, claim, verdict, code, reason, entity, metric, period, unit, claimed, trusted, drift, receipt };
}

export function describeClaim(entry: Entry): string {
  const figures = (['claimed', 'trusted', 'drift'] as const).flatMap((name) => {
    const figure = entry[name];
    return figure === null ? [] : [`${name} ${spelt(figure)}`];
  });
  // The metric is the model's word, so only a reader can see that a claim was compared with the wrong row.
  const row = entry.trusted === null ? [] : [`(${[entry.entity, entry.metric, entry.period, entry.unit].join(', ')})`];
  const details = [[...figures, ...row].join('  '), entry.reason].filter(Boolean).map((line) => `        ${line}`);
  return [`${entry.verdict.toUpperCase().padEnd(8)}${entry.claim}`, ...details].map(printable).join('\n');
}

/** Without the byte-order mark, Excel would not read it as UTF-8. */
export function claimsCsv(entries: readonly Entry[]): string {
  const shown = entries.map((entry) => ({ ...entry, verdict: entry.verdict.toUpperCase() }));
  return `\ufeff${renderCsv([COLUMNS, ...shown.map((entry) => COLUMNS.map((column) => entry[column]))])}`;
}

export function summaryOf(entries: readonly Entry[]): string {
  const tallies = (['pass', 'review', 'fail'] as const).flatMap((verdict) => {
    const count = entries.filter((entry) => entry.verdict === verdict).length;
    return count === 0 ? [] : [`${count} ${verdict.toUpperCase()}`];
  });
  return `\n${counted(entries.length, 'claim')}: ${tallies.join(', ')}.`;
}
