import { existsSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { deriveLedger } from '../../ledger/derive.js';
import type { Ledger } from '../../ledger/figures/types.js';
import { readPlan } from '../../ledger/folder.js';
import { readLedger } from '../../ledger/ledger-file.js';
import { incoherences } from '../../ledger/verify/coherence.js';
import type { Problem } from '../../ledger/verify/types.js';
import { editedFigures } from '../../ledger/verify/verify.js';
import { MustfailError } from '../base/error.js';
import { verifyByEitherReading } from '../migrations/old-reading.js';

/** Derived again where the ledger's plan and traces lie beside it. A ledger on its own can only be checked against itself. */
export async function ledgerAt(path: string): Promise<Ledger> {
  const stored = readLedger(path);
  const dir = statSync(path).isDirectory() ? path : dirname(path);
  const ownFile = dir === path || basename(path) === 'ledger.json';
  // An extended folder's earlier ledger has beside it only those of its traces that were set aside.
  const isEarlier = basename(resolve(dir, '..')) === 'earlier' && existsSync(resolve(dir, '../../plan.json'));
  const hasTraces = ownFile && !isEarlier && ['plan.json', 'runs'].every((name) => existsSync(join(dir, name)));
  const ledger = hasTraces ? await deriveLedger(dir) : stored;
  // A ledger that older rules derived may differ without having been edited.
  const edits = hasTraces && stored.derivation === ledger.derivation ? await editsIn(dir, stored, ledger) : [];
  const [first] = [...edits, ...incoherences(stored)];
  if (!first) return ledger;
  const place = [path, first.cell, first.run].filter(Boolean).join(', ');
  const mend = hasTraces ? `See: mustfail verify ${dir}` : 'Restore the file.';
  throw new MustfailError('format', `${place}: ${first.message} Nothing was compared. ${mend}`);
}

async function editsIn(dir: string, stored: Ledger, derived: Ledger): Promise<Problem[]> {
  const compare = async (oldReading: boolean): Promise<{ findings: Problem[]; notes: string[] }> => ({
    findings: [...editedFigures(stored, oldReading ? await deriveLedger(dir) : derived)],
    notes: [],
  });
  return (await verifyByEitherReading(compare, () => readPlan(dir).format === 1)).findings;
}
