import { MustfailError } from '../base/error.js';
import { checkUsage, millisecondsOf } from '../base/usage.js';
import { kindNameOf } from '../evidence/folder.js';
import type { GridOptions } from '../grid/options.js';
import { runGrid } from '../grid/run-grid.js';
import { endpointOf, hasEndpoint } from './endpoint.js';
import { interruption } from './exit.js';
import type { ModelFlags } from './flags.js';
import { showGrid } from './grid-result.js';
import { readPrivateKeyFile } from './key-files.js';
import { createProgress } from './progress.js';

type SharedFlags =
  | 'cells'
  | 'frameworks'
  | 'seeds'
  | 'concurrency'
  | 'maxTurns'
  | 'maxCost'
  | 'prices'
  | 'shard'
  | 'out'
  | 'extend'
  | 'pipeline'
  | 'strict'
  | 'baseline'
  | 'updateBaseline'
  | 'python';

interface RunFlags extends ModelFlags, Pick<GridOptions, SharedFlags> {
  timeout?: number;
  queue?: string;
  rate?: number;
  key?: string;
  json?: boolean;
}

export async function run(grid: string | undefined, flags: RunFlags): Promise<void> {
  const { timeout, key, json, baseUrl, param, queue, rate, ...shared } = flags;
  if (baseUrl && flags.replay) throw new MustfailError('usage', 'A replay calls no endpoint. Leave out --base-url.');
  checkUsage(!/^rediss?:/.test(grid ?? ''), 'A Redis address is not a grid. Put --queue before it.');
  checkUsage(
    !flags.strict || flags.pipeline || flags.replay,
    '--strict needs --pipeline, whose cells can give warnings.',
  );
  checkQueueFlags(flags);
  const callsEndpoint =
    queue === undefined && !flags.replay && (baseUrl !== undefined || (flags.model ?? 'scripted') !== 'scripted');
  const progress = createProgress();
  const options: GridOptions = {
    ...shared,
    grid,
    params: param,
    endpoint: callsEndpoint ? endpointOf(flags) : undefined,
    ...(flags.pipeline !== undefined && queue === undefined && (await modelOfPipeline(flags.pipeline, flags))),
    timeoutMs: millisecondsOf(timeout),
    privateKey: key === undefined ? undefined : readPrivateKeyFile(key),
    signal: interruption(),
    onNote: progress.note,
    onProgress: progress.update,
  };
  const running =
    queue === undefined
      ? runGrid(options)
      : (await import('../grid/queue/dispatch.js')).runQueued(queue, { ...options, rate });
  showGrid(await running.finally(progress.clear), json);
}

/** A program brings its own model, so any endpoint that is set up will do, and a program may need none. */
async function modelOfPipeline(file: string, flags: RunFlags): Promise<GridOptions> {
  const { replay, baseUrl, model } = flags;
  if (replay !== undefined) return kindNameOf(replay) === 'recording' ? { replay: undefined, recording: replay } : {};
  if (baseUrl !== undefined || model !== undefined) return {};
  const { answersItself, readPipelineFile } = await import('../pipeline/file.js');
  return answersItself(readPipelineFile(file)) || !hasEndpoint() ? {} : { endpoint: endpointOf(flags) };
}

function checkQueueFlags({ queue, rate, baseUrl, replay }: RunFlags): void {
  if (queue === undefined) {
    checkUsage(!rate, '--rate limits the workers of a queue. Give --queue too, or lower --concurrency instead.');
    return;
  }
  checkUsage(!baseUrl, 'A worker calls only its own endpoint. Give --base-url to "mustfail worker" instead.');
  checkUsage(!replay, 'A replay runs on this machine. Leave out --queue.');
}
