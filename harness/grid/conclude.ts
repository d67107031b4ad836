import { deriveLedger } from '../../ledger/derive.js';
import type { Ledger } from '../../ledger/figures/types.js';
import { kindOf } from '../../ledger/kinds.js';
import { writeLedger } from '../../ledger/ledger-file.js';
import { type GridFinding, reportOfLedger, scopeOf } from '../../ledger/result.js';
import { writeTerms } from '../../ledger/terms.js';
import { checkUsage } from '../base/usage.js';
import { everythingIn, type Report } from '../findings/finding.js';
import type { Terms } from '../findings/judge.js';
import type { GridOptions } from './options.js';

export interface GridResult {
  /** The folder of evidence. */
  dir: string;
  ledger: Ledger;
  /** The result and the findings. */
  report: Report<GridFinding>;
}

export type Concluding = Pick<GridOptions, 'privateKey' | 'strict' | 'baseline' | 'updateBaseline'>;

/** A damaged baseline is refused before any run is paid for. */
export async function checkBaseline({ baseline, updateBaseline }: Concluding): Promise<void> {
  checkUsage(!updateBaseline || baseline, '--update-baseline needs --baseline, the file to write.');
  if (baseline !== undefined) (await baselineFile()).readBaseline(baseline, updateBaseline);
}

/** Derives and writes the ledger of a folder's runs, and judges its findings. */
export async function concludeGrid(dir: string, options: Concluding): Promise<GridResult> {
  const ledger = await deriveLedger(dir);
  const terms = await termsOf(ledger, options);
  writeTerms(dir, terms);
  writeLedger(dir, ledger, { privateKey: options.privateKey });
  return { dir, ledger, report: reportOfLedger(ledger, terms) };
}

async function termsOf(ledger: Ledger, { strict, baseline: file, updateBaseline: update }: Concluding): Promise<Terms> {
  if (file === undefined) return { strict };
  const { readBaseline, updateBaseline } = await baselineFile();
  const name = kindOf(ledger).baselineName(ledger);
  if (update)
    updateBaseline(file, name, { found: everythingIn(reportOfLedger(ledger, { strict })), ...scopeOf(ledger) });
  return { strict, accepted: readBaseline(file, true).get(name) };
}

/** Loaded on need, because the YAML parser would slow every start. */
function baselineFile(): Promise<typeof import('../findings/baseline.js')> {
  return import('../findings/baseline.js');
}
