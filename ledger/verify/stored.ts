import { join } from 'node:path';
import { MustfailError } from '../../harness/base/error.js';
import { differences, valueText } from '../differences.js';
import type { Ledger } from '../figures/types.js';
import { checkLedger, isNewer } from '../read.js';
import { parseStored, readStored } from '../stored-file.js';
import type { Finding } from './types.js';

const FILE = 'ledger.json';

/** The folder's ledger, or why there is none to compare with. One from a newer release is an error, not a finding. */
export function readStoredLedger(dir: string): Ledger | Finding {
  const text = readStored(join(dir, FILE));
  if (text === undefined) return { message: `There is no ${FILE}. If the grid was cut short, run its command again.` };
  let value: unknown;
  try {
    value = parseStored(text, join(dir, FILE));
    return checkLedger(value, join(dir, FILE));
  } catch (error) {
    if (!(error instanceof MustfailError) || isNewer(value)) throw error;
    const index = /: \/cells\/(\d+)\//.exec(error.message)?.[1];
    const cell = index === undefined ? undefined : String((value as Ledger).cells[Number(index)]?.cell);
    return { cell, message: error.message };
  }
}

/** The part of a ledger that does not depend on the other cells' traces. */
export function narrowed(ledger: Ledger, only: string): Partial<Ledger> & Pick<Ledger, 'runs'> {
  const { cells, runs, frameworks: _frameworks, total: _total, ...rest } = ledger;
  const own = ({ cell }: { cell: string }): boolean => cell === only;
  return { ...rest, cells: cells.filter(own), runs: runs.filter(own) };
}

/** The figures in `ledger.json` that the traces do not give. Which release derived them is no figure. */
export function* editedFigures(stored: Partial<Ledger>, derived: Partial<Ledger>): Iterable<Finding> {
  const { mustfail, derivation } = derived;
  for (const { figure, before, after, ...place } of differences({ ...stored, mustfail, derivation }, derived)) {
    yield { ...place, message: `${FILE}: ${figure} is ${valueText(before)}, but the traces give ${valueText(after)}.` };
  }
}
