import { renderTerminal } from '../../ledger/render/terminal.js';
import { resultOf } from '../../ledger/result.js';
import { MustfailError } from '../base/error.js';
import { readTextFile } from '../base/text-file.js';
import type { GridOptions } from '../grid/options.js';
import { runGrid } from '../grid/run-grid.js';
import { endpointOf } from './endpoint.js';
import { exitOfResult } from './exit.js';
import type { ModelFlags } from './flags.js';
import { interruption } from './interrupt.js';
import { note, print, printJson, useColour } from './output.js';
import { createProgress } from './progress.js';

type SharedFlags =
  'cells' | 'frameworks' | 'seeds' | 'concurrency' | 'maxTurns' | 'maxCost' | 'prices' | 'shard' | 'out';

interface RunFlags extends ModelFlags, Pick<GridOptions, SharedFlags> {
  timeout?: number;
  key?: string;
  json?: boolean;
}

export async function run(grid: string | undefined, flags: RunFlags): Promise<void> {
  const { timeout, key, json, baseUrl, ...shared } = flags;
  if (baseUrl && flags.replay) throw new MustfailError('usage', 'A replay calls no endpoint. Leave out --base-url.');
  const callsEndpoint = !flags.replay && (baseUrl !== undefined || (flags.model ?? 'scripted') !== 'scripted');
  const progress = createProgress();
  const { dir, ledger } = await runGrid({
    ...shared,
    grid,
    endpoint: callsEndpoint ? endpointOf(flags) : undefined,
    timeoutMs: timeout && timeout * 1000,
    privateKey: key && readTextFile(key),
    signal: interruption(),
    onNote: progress.note,
    onProgress: progress.update,
  }).finally(progress.clear);

  if (json) printJson(ledger);
  else print(renderTerminal(ledger, { colour: useColour() }));
  note(`Evidence: ${dir}`);
  process.exitCode = exitOfResult[resultOf(ledger)];
}
