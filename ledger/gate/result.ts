import type { Result } from '../../harness/findings/finding.js';
import type { CellFigures } from '../figures/types.js';

/** A verifier that gives no verdict keeps everything back, and so meets most expectations without catching anything. */
export function hasBrokenVerifier({ measured, expects }: Pick<CellFigures, 'measured' | 'expects'>): boolean {
  return Boolean(measured.guards.verifier_error) && expects.guard !== 'verifier_error';
}

/** Whether the runs that a cell's expectation binds show that it holds. */
export function resultOfCell(cell: CellFigures): Result {
  if (cell.missed > 0) return 'fail';
  return cell.measured.n === 0 || hasBrokenVerifier(cell) ? 'inconclusive' : 'pass';
}
