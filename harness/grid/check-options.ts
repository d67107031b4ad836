import { checkCount, checkOptionNames, LONGEST_TIMER_MS } from '../base/usage.js';
import { readPrivateKey } from '../gate/signing/keys.js';
import type { GridOptions } from './options.js';

const NAMES: (keyof GridOptions)[] = [
  'project',
  'grid',
  'cells',
  'frameworks',
  'seeds',
  'model',
  'endpoint',
  'replay',
  'prices',
  'out',
  'shard',
  'concurrency',
  'maxTurns',
  'timeoutMs',
  'maxCost',
  'privateKey',
  'signal',
  'onNote',
  'onProgress',
];

/** Refuses a slip before any run is paid for. */
export function checkGridOptions(options: GridOptions): void {
  checkOptionNames('runGrid option', options, NAMES);
  const { concurrency = 1, maxTurns = 1, timeoutMs = 1, shard = { index: 1, count: 1 }, privateKey } = options;
  checkCount('concurrency', concurrency);
  checkCount('maxTurns', maxTurns);
  checkCount('timeoutMs', timeoutMs, LONGEST_TIMER_MS);
  checkCount('shard.count', shard.count);
  checkCount('shard.index', shard.index, shard.count);
  if (privateKey !== undefined) readPrivateKey(privateKey, 'privateKey');
}
