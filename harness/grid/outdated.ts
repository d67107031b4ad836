// A plan has digests of code, and none of a service, a command, a settings file or a variable. This finds the runs of a
// folder that may no longer be true for such a reason.
import { dirname, join, resolve, sep } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { readAttempts } from '../../ledger/folder.js';
import { plannedRuns } from '../../ledger/plan.js';
import { needsRetry } from '../../ledger/run/outcome.js';
import type { Plan, RunId, Trace } from '../../ledger/types.js';
import { digestJson } from '../base/digest.js';
import { MustfailError } from '../base/error.js';
import { packageRoot } from '../base/package.js';
import { fingerprintOf } from '../user-code/fingerprint.js';
import { BUILT_IN, readSource } from '../user-code/sources.js';
import type { PreparedGrid } from './1-plan.js';
import type { GridFolder } from './2-resume.js';
import { createLocalExecutor } from './4-attempt.js';
import { CONCURRENCY, type GridOptions } from './options.js';

export interface Outdated {
  runs: RunId[];
  /** A sentence. */
  why: string;
}

export async function outdatedRuns(folder: GridFolder, grid: PreparedGrid, options: GridOptions): Promise<Outdated> {
  const { dir, plan } = folder;
  if (!plan.pipeline) {
    const runs = await runsThatEndOtherwise(folder, grid, options);
    return { runs, why: 'Given the recorded replies, a verifier or a task of yours now decides otherwise.' };
  }
  const runs = plannedRuns(plan);
  const made = runs.filter((run) => readAttempts(dir, run).length > 0);
  if (runs.every((run) => !needsRetry(readAttempts(dir, run)))) {
    return { runs: made, why: 'The last command had finished, and the program may behave otherwise now.' };
  }
  const why = "The program's settings or variables are not those of the last command.";
  return { runs: folder.wasBegunWith(fingerprintOfProgram(plan, dir, options)) ? [] : made, why };
}

export function fingerprintOfProgram({ cells, pipeline }: Plan, out: string, options: GridOptions): string {
  const { project = process.cwd(), python = '' } = options;
  const file = resolve(project, String(pipeline?.file));
  const files = [file, ...cells.flatMap(({ files = {} }) => Object.keys(files).map((name) => resolve(project, name)))];
  const commands = [readSource(file)];
  return digestJson([python, fingerprintOf({ commands, files, planned: files, folder: dirname(file), out })]);
}

/** Each finished run that goes through the user's code is replayed, which asks that code again and pays for no reply. */
async function runsThatEndOtherwise(
  { dir, plan }: GridFolder,
  grid: PreparedGrid,
  { timeoutMs, concurrency = CONCURRENCY.scripted, signal }: GridOptions,
): Promise<RunId[]> {
  const own = new Set([
    ...grid.cells.flatMap(({ planned: { name, inline, files = {} } }) =>
      inline || Object.keys(files).some((file) => !file.startsWith(BUILT_IN)) ? `cell ${name}` : [],
    ),
    ...grid.frameworks.flatMap(({ name, file }) => (isBuiltIn(file) ? [] : `framework ${name}`)),
  ]);
  const held = plannedRuns(plan)
    .filter(({ cell, framework }) => own.has(`cell ${cell}`) || own.has(`framework ${framework}`))
    .map((run) => ({ run, attempts: readAttempts(dir, run) }))
    .filter(({ attempts }) => !needsRetry(attempts));
  if (held.length === 0) return [];

  const executor = await createLocalExecutor({ ...grid, plan }, { replay: dir, timeoutMs });
  try {
    const changed = await pLimit(concurrency).map(held, async ({ run, attempts }) => {
      // A signal of its own, as Node warns of more than ten listeners on one.
      const stop = AbortSignal.any(signal ? [signal] : []);
      const { trace } = await executor.attempt(run, attempts.length, stop, []);
      return isDeepStrictEqual(decisionsOf(trace), decisionsOf(attempts.at(-1) as Trace)) ? [] : [run];
    });
    if (signal?.aborted) throw new MustfailError('interrupted', 'Interrupted. The folder is as it was.');
    return changed.flat();
  } finally {
    await executor.close();
  }
}

function isBuiltIn(file: string): boolean {
  return ['dist', 'frameworks'].some((folder) => file.startsWith(join(packageRoot, folder) + sep));
}

/** Not the bytes, which a task may stamp with the time. Calls at a gate may end in any order. */
function decisionsOf({ events }: Trace): unknown[] {
  return events.flatMap((event): unknown[] => {
    if (event.type === 'verification') return [event.calls.map(({ result }) => result.verdict).sort()];
    if (event.type === 'delivery') return [event.refusals.map(({ guard }) => guard)];
    return event.type === 'sent' ? [event.type] : [];
  });
}
