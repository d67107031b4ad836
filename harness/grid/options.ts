import type { Plan, Trace } from '../../ledger/types.js';
import { checkModelSettings } from '../../recorder/params.js';
import type { Endpoint, ModelSettings } from '../../recorder/types.js';
import { checkCount, checkOptionNames, LONGEST_TIMER_MS } from '../base/usage.js';
import { readPrivateKey } from '../gate/signing/keys.js';
import type { Cell } from './definitions.js';

export const DEFAULTS = { seeds: [1, 2, 3], maxTurns: 12, timeoutMs: 300_000 };
export const CONCURRENCY = { scripted: 8, endpoint: 4, pipeline: 1 };

export interface Progress {
  /** Runs that are over, those of an earlier command included. */
  done: number;
  total: number;
  /** The last attempt of the run that just ended. */
  trace: Trace;
}

export interface GridOptions extends ModelSettings {
  /** The folder whose `cells/` and `frameworks/` are searched after the built-in ones. The current one by default. */
  project?: string;
  grid?: string;
  /** A pipeline file. Its program is run under its own cells, and `frameworks` then names its scenarios. */
  pipeline?: string;
  /** With `pipeline`: the interpreter that a command's leading `python` stands for. */
  python?: string;
  /** With `pipeline`: a folder from `mustfail record`, which answers in place of the model. */
  recording?: string;
  /** Names, or cells from `defineCell`. */
  cells?: readonly (string | Cell)[];
  /** By default every one that is installed and whose wire format the endpoint speaks. */
  frameworks?: readonly string[];
  seeds?: readonly number[];
  /** The scripted model by default. Any other needs an `endpoint`. */
  model?: string;
  endpoint?: Endpoint;
  /** A folder of evidence that answers the model calls. Its plan gives the defaults for cells, frameworks and seeds. */
  replay?: string;
  /** A price file that extends the built-in prices. */
  prices?: string;
  /** `mustfail-out/<name>-<plan digest>` by default. */
  out?: string;
  /** Brings a folder that holds another plan up to this one, and keeps the runs whose inputs are unchanged. */
  extend?: boolean;
  shard?: Plan['shard'];
  concurrency?: number;
  maxTurns?: number;
  /** For each run. */
  timeoutMs?: number;
  /** In US dollars, over everything in the folder. No run starts once it is spent. */
  maxCost?: number;
  /** Makes a warning a finding. */
  strict?: boolean;
  /** A file of the findings that are accepted, so that only new ones fail. */
  baseline?: string;
  /** Accepts the findings of this run in `baseline`, and removes those that are gone. */
  updateBaseline?: boolean;
  /** An Ed25519 key in PEM that signs the ledger. */
  privateKey?: string;
  /** Stops the grid. Finished runs are kept. */
  signal?: AbortSignal;
  onNote?: (text: string) => void;
  onProgress?: (progress: Progress) => void;
}

const NAMES: (keyof GridOptions)[] = [
  'project',
  'grid',
  'pipeline',
  'python',
  'recording',
  'cells',
  'frameworks',
  'seeds',
  'model',
  'endpoint',
  'wire',
  'params',
  'replay',
  'prices',
  'out',
  'extend',
  'shard',
  'concurrency',
  'maxTurns',
  'timeoutMs',
  'maxCost',
  'strict',
  'baseline',
  'updateBaseline',
  'privateKey',
  'signal',
  'onNote',
  'onProgress',
];

/** Refuses a slip before any run is paid for. */
export function checkGridOptions(options: GridOptions): void {
  checkOptionNames('runGrid option', options, NAMES);
  checkModelSettings(options);
  const { concurrency = 1, maxTurns = 1, timeoutMs = 1, shard = { index: 1, count: 1 }, privateKey } = options;
  checkCount('concurrency', concurrency);
  checkCount('maxTurns', maxTurns);
  checkCount('timeoutMs', timeoutMs, LONGEST_TIMER_MS);
  checkCount('shard.count', shard.count);
  checkCount('shard.index', shard.index, shard.count);
  if (privateKey !== undefined) readPrivateKey(privateKey, 'privateKey');
}
