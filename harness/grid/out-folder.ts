import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { readPlan, readTraceFiles, writePlan } from '../../ledger/folder.js';
import { planDigest, runName } from '../../ledger/plan.js';
import type { Plan, RunId } from '../../ledger/types.js';
import { readStoredLedger } from '../../ledger/verify/stored.js';
import { digestText } from '../base/digest.js';
import { MustfailError } from '../base/error.js';
import { claimFolder, type Folder, OUT, planConflict } from '../evidence/folder.js';
import type { GridOptions } from './options.js';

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

/**
 * The ledger that a resumed grid writes, and may sign, would otherwise vouch for an edit that the old one shows.
 * Returns the runs that the old one lists but whose traces are gone.
 */
export function checkUnchanged(dir: string, runs: readonly RunId[]): string[] {
  const ledger = readStoredLedger(dir);
  if (!('format' in ledger)) return [];
  const digests = new Map(ledger.runs.map(({ cell, run, traces }) => [`${cell}/${run}`, traces]));
  const gone: string[] = [];
  for (const run of runs) {
    const name = `${run.cell}/${runName(run)}`;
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
