import type { Ledger } from '../../ledger/figures/types.js';
import type { Finding, VerifyOptions } from '../../ledger/verify/types.js';
import type { Result } from '../findings/finding.js';
import type { Paint } from '../report/terminal.js';
import type { Reporter } from '../report/types.js';

export type { Finding };

/** What `verify`, `report` and `diff` can do with one kind of folder. Each function loads its code when it is called. */
export interface FolderKind {
  /** As it begins a sentence. */
  title: string;
  /** The options of `verify` that it honours. */
  takes?: (keyof VerifyRequest)[];
  verify?(dir: string, request: VerifyRequest): Promise<Verified>;
  report?(dir: string): Promise<Reporter>;
  /** Both paths are of this kind. */
  diff?(before: string, after: string): Promise<Compared>;
}

export interface VerifyRequest extends VerifyOptions {
  replay?: boolean;
  sources?: boolean;
}

export interface Verified {
  /** By default `pass`. Any finding makes it `fail`. */
  result?: Result;
  findings: Finding[];
  /** What a reader should know, though nothing is wrong. */
  notes: string[];
  /** What has been shown if there is no finding, such as "the audit derives from its evidence". */
  shown: string;
  /** For a kind that has more to print than a line and its findings. */
  render?(paint: Paint): string;
  /** What `--docs` compares quoted tables with. */
  ledger?: Ledger;
}

export interface Compared {
  result: Result;
  /** What `--json` prints. */
  data: object;
  render(paint: Paint): string;
}
