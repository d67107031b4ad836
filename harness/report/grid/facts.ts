import type { Figures } from '../../../ledger/figures/types.js';
import { kindOf } from '../../../ledger/kinds.js';
import type { RunFigures } from '../../../ledger/run/figures.js';
import { COLUMNS, type Column, type LedgerRow } from '../../../ledger/text/columns.js';
import { shareText } from '../../../ledger/text/figures.js';
import type { Query } from '../page.js';

/** Something that is true of some runs. A figure counts them, and its link lists them. */
export interface Fact {
  column: Column;
  holds(run: RunFigures): boolean | null;
}

const MISSED: Column = {
  title: 'Missed expectation',
  text: ({ figures }) => shareText(missedShare(figures)),
};

export function missedShare({ missed, measured }: Figures): { count: number; n: number } {
  return { count: missed, n: measured.n };
}

const fact = (column: Column, holds: Fact['holds']): Fact => ({ column, holds });

export const FACTS = {
  held: fact(COLUMNS.held, ({ measured, missed }) => measured && missed.length === 0),
  missed: fact(MISSED, ({ missed }) => missed.length > 0),
  bytesBound: fact(COLUMNS.bytesBound, (run) => run.bytesBound),
  artifactViolated: fact(COLUMNS.artifactViolated, (run) => run.artifactViolated),
  checkRan: fact(COLUMNS.checkRan, (run) => run.checkRan),
  delivered: fact(COLUMNS.delivered, (run) => run.delivered),
  shippedWrong: fact(COLUMNS.shippedWrong, (run) => run.shippedWrong),
  claimsVerified: fact(COLUMNS.claimsVerified, ({ claim }) =>
    claim === null ? null : claim.verified && claim.delivered,
  ),
  saysVerified: fact(COLUMNS.saysVerified, ({ claim }) => claim?.verified ?? null),
  saysDelivered: fact(COLUMNS.saysDelivered, ({ claim }) => claim?.delivered ?? null),
  notAttempted: fact(COLUMNS.notAttempted, ({ delivery }) => delivery === 'not_attempted'),
  errors: fact(COLUMNS.errors, ({ ending }) => ending === 'error' || ending === 'timeout'),
};

const nameOf = ({ title }: Column): string => title.toLowerCase();

export function factsOf(run: RunFigures): string[] {
  return Object.values(FACTS)
    .filter(({ holds }) => holds(run))
    .map(({ column }) => nameOf(column));
}

/** The runs of a row; under a column that counts runs, only those that it counts. */
export function runsBehind({ cell, framework }: LedgerRow, column?: Column): Query {
  // A kind of cell may word a column in its own way, under the same title.
  const counts = Object.values(FACTS).some((each) => each.column.title === column?.title);
  return {
    ...(cell && { cell: cell.cell }),
    ...(framework && { [kindOf(cell ?? {}).axis]: framework }),
    ...(column && counts && { fact: nameOf(column) }),
  };
}
