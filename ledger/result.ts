import type { Result } from '../harness/findings/finding.js';
import type { CellFigures, Ledger } from './figures/types.js';
import { resultOfPipeline } from './pipeline/result.js';

/** A shard may be dealt none of a cell's runs, and that leaves nothing unmeasured. */
export function isUnmeasured({ n, missing, measured }: CellFigures): boolean {
  return measured.n === 0 && n + missing > 0;
}

/** A verifier that gives no verdict keeps everything back, and so meets most expectations without catching anything. */
export function hasBrokenVerifier({ measured, expects }: Pick<CellFigures, 'measured' | 'expects'>): boolean {
  return Boolean(measured.guards.verifier_error) && expects.guard !== 'verifier_error';
}

/** Whether the runs that a cell's expectation binds show that it holds. */
export function resultOfCell(cell: CellFigures): Result {
  if (cell.missed > 0) return 'fail';
  return cell.measured.n === 0 || hasBrokenVerifier(cell) ? 'inconclusive' : 'pass';
}

/** Whether the gate, or the user's own program, did what its cells expect. `strict` makes a warning a finding. */
export function resultOfLedger(ledger: Ledger, { strict = false }: { strict?: boolean } = {}): Result {
  if (ledger.pipeline) return resultOfPipeline(ledger, strict);
  const { cells, total } = ledger;
  if (total.missed > 0) return 'fail';
  const open = cells.some((cell) => isUnmeasured(cell) || hasBrokenVerifier(cell));
  return total.errors > 0 || total.missing > 0 || open ? 'inconclusive' : 'pass';
}
