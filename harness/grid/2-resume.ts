import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readAttempts, readPlan, readTraceFiles, writePlan } from '../../ledger/folder.js';
import { readStoredLedger } from '../../ledger/ledger-file.js';
import { basisOf, planDigest, plannedRuns, runId } from '../../ledger/plan.js';
import { needsRetry } from '../../ledger/run/outcome.js';
import type { Plan, RunId, Trace } from '../../ledger/types.js';
import { digestText } from '../base/digest.js';
import { MustfailError } from '../base/error.js';
import { counted } from '../base/printable.js';
import { claimFolder, type Folder, OUT, planConflict } from '../evidence/folder.js';
import { listed } from '../report/text.js';
import type { Pending } from './3-schedule.js';
import type { GridOptions } from './options.js';

/** The recorder retries a call that failed. A run is tried again only for what it cannot mend, such as a cut stream. */
const ATTEMPTS_A_COMMAND = 5;

/** A plan does not say where its model is served, yet two servers' runs should not resume each other by accident. */
export function defaultFolder(plan: Plan, { endpoint, replay }: GridOptions): string {
  const server = endpoint?.baseUrl?.replace(/(\/v1)?\/*$/, '');
  const parts = [
    plan.name,
    planDigest(plan).slice(0, 12),
    server && digestText(server).slice(0, 6),
    replay && `replay-${digestText(replay).slice(0, 6)}`,
    plan.shard && `shard-${plan.shard.index}-of-${plan.shard.count}`,
  ];
  return join(OUT, parts.filter(Boolean).join('-'));
}

/** Locks the folder and puts the plan in it, unless it holds other evidence. */
export function claimGridFolder(dir: string, plan: Plan): Folder {
  const conflict = (): string | undefined =>
    existsSync(join(dir, 'plan.json')) ? planConflict(readPlan(dir), plan) : 'holds ledger.json but no plan.json';
  const folder = claimFolder(dir, { kind: 'grid', conflict });
  try {
    writePlan(dir, plan);
    return folder;
  } catch (error) {
    folder.release();
    throw error;
  }
}

/** The runs that the folder still needs. `onHeld` is given the attempts that it already holds of each run. */
export function runsLeft(
  dir: string,
  plan: Plan,
  { replay, onNote }: GridOptions,
  onHeld: (attempts: readonly Trace[]) => void,
): { pending: Pending[]; total: number } {
  const runs = plannedRuns(plan);
  const gone = checkUnchanged(dir, runs);
  if (gone.length > 0) onNote?.(`Running again what the ledger lists, but whose trace is gone: ${listed(gone)}.`);
  const pending = runs.flatMap((run): Pending[] => {
    const attempts = readAttempts(dir, run);
    onHeld(attempts);
    const first = attempts.length + 1;
    const last = replay === undefined ? attempts.length + ATTEMPTS_A_COMMAND : readAttempts(replay, run).length;
    return needsRetry(attempts) && first <= last ? [{ run, first, last, after: basisOf(plan, run) }] : [];
  });
  const done = runs.length - pending.length;
  if (done > 0) onNote?.(`Resuming ${dir}: ${done} of ${counted(runs.length, 'run')} already done.`);
  return { pending, total: runs.length };
}

/**
 * Refuses a trace that was edited after the ledger was derived, because the new ledger, which may be signed, would hide
 * the edit. Returns the runs that the old ledger lists but whose traces are gone.
 */
function checkUnchanged(dir: string, runs: readonly RunId[]): string[] {
  const ledger = readStoredLedger(dir);
  if (!('format' in ledger)) return [];
  const digests = new Map(ledger.runs.map(({ cell, run, traces }) => [`${cell}/${run}`, traces]));
  const gone: string[] = [];
  for (const run of runs) {
    const name = runId(run);
    const [known, files] = [digests.get(name) ?? [], readTraceFiles(dir, run)];
    if (files.length < known.length) gone.push(name);
    const changed = files.find(({ text }, at) => at < known.length && digestText(text) !== known[at]);
    if (!changed) continue;
    throw new MustfailError(
      'format',
      `${join(dir, changed.path)} changed after the ledger was derived. Restore it, or give --out another folder.`,
    );
  }
  return gone;
}
