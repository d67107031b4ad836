import type { Ledger } from '../../ledger/figures/types.js';
import type { Problem, VerifyOptions } from '../../ledger/verify/types.js';
import type { Result } from '../findings/finding.js';

export interface VerifyRequest extends VerifyOptions {
  replay?: boolean;
  sources?: boolean;
}

export interface Verified {
  /** By default `pass`. Any finding makes it `fail`. */
  result?: Result;
  findings: Problem[];
  /** What a reader should know, though nothing is wrong. */
  notes: string[];
  /** What has been shown if there is no finding, such as "the audit derives from its evidence". */
  shown: string;
  /** Of a grid, whose findings are shown by cell and with which `--docs` compares quoted tables. */
  ledger?: Ledger;
}
