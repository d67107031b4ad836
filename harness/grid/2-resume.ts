import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import {
  planIfReadable,
  readAttempts,
  readEarlierPlans,
  readPlan,
  readTraceFiles,
  tracePath,
  writePlan,
} from '../../ledger/folder.js';
import { readStoredLedger, removeLedger } from '../../ledger/ledger-file.js';
import { basisOf, planDigest, plannedRuns, runId, sameInputs } from '../../ledger/plan.js';
import { needsRetry } from '../../ledger/run/outcome.js';
import type { Plan, Trace } from '../../ledger/types.js';
import { digestJson, digestText } from '../base/digest.js';
import { MustfailError } from '../base/error.js';
import { counted, listed } from '../base/printable.js';
import { claimFolder, FOLDER_FILES, type Folder, OUT } from '../evidence/folder.js';
import { keepingOldCells } from '../migrations/grid.js';
import type { Pending } from './3-schedule.js';
import { extendFolder, finishExtending, isSameModel, planChanges } from './extend.js';
import { runKindOf } from './kinds.js';
import type { GridOptions } from './options.js';
import type { Outdated } from './outdated.js';

/** The recorder retries a call that failed. A run is tried again only for what it cannot mend, such as a cut stream. */
const ATTEMPTS_A_COMMAND = 5;

export interface GridFolder extends Folder {
  /** The plan that the folder now holds. A folder that is resumed keeps its own, whichever release made it. */
  plan: Plan;
  extended: boolean;
}

/** Locks the folder for a plan, and begins, resumes or extends it. Anything else that it holds is refused. */
export function openGridFolder(wanted: Plan, options: GridOptions): GridFolder {
  const { onNote } = options;
  const dir = options.out ?? chooseFolder(wanted, options);
  const conflict = (): string | undefined =>
    existsSync(join(dir, 'plan.json')) ? undefined : 'holds ledger.json but no plan.json';
  const folder = claimFolder(dir, { kind: 'grid', conflict });
  try {
    if (!folder.resumed) {
      if (options.extend) onNote?.(`There is nothing to extend, so ${dir} is begun.`);
      writePlan(dir, wanted);
      return { ...folder, plan: wanted, extended: false };
    }
    const held = readPlan(dir);
    const plan = keepingOldCells(wanted, [held, ...readEarlierPlans(dir).values()]);
    const changes = planChanges(held, plan);
    const extend = options.extend || runKindOf(plan).extendsUnasked?.(held, plan, dir);
    if (changes.length > 0 && !(extend && isSameModel(held, plan))) throw refusal(dir, held, plan, changes);
    checkUnchanged(dir, held, options);
    // A source that only moved changes no run, but the plan must name its new place for `verify --sources`.
    const extended = changes.length > 0 || (extend === true && digestJson(held.cells) !== digestJson(plan.cells));
    if (!extended) {
      finishExtending(dir, held);
      return { ...folder, plan: held, extended };
    }
    const told = extendFolder(dir, held, plan);
    onNote?.(told);
    return { ...folder, plan, extended };
  } catch (error) {
    folder.release();
    throw error;
  }
}

function refusal(dir: string, held: Plan, plan: Plan, changes: readonly string[]): MustfailError {
  const mend = isSameModel(held, plan)
    ? 'Give --extend to keep the runs that are unchanged and make the rest, or give --out another folder.'
    : `Its runs are of another model, or of other settings ("${held.model.name}"), so --extend cannot add to them. Give --out another folder.`;
  const problem = `${dir} holds the evidence of a different plan (it differs in: ${changes.join('; ')})`;
  return new MustfailError('usage', `${problem}. ${mend}`);
}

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

/**
 * A folder keeps its name when it is extended or a new release resumes it, so the one to continue is found by its plan.
 * To extend, that is the one of the same name, model and server that can keep the most runs, and then the newest.
 */
function chooseFolder(wanted: Plan, options: GridOptions): string {
  const fresh = defaultFolder(wanted, options);
  const ending = basename(fresh).slice(wanted.name.length + 13);
  const runs = plannedRuns(wanted);
  const candidates = (existsSync(`${OUT}/.`) ? readdirSync(OUT) : []).flatMap((name) => {
    const dir = join(OUT, name);
    const alike = name.endsWith(ending) && /-[0-9a-f]{12}$/.test(name.slice(0, name.length - ending.length));
    const held = alike ? planIfReadable(dir) : undefined;
    if (!held || !isSameModel(held, wanted)) return [];
    if (!held.cells.some((cell) => wanted.cells.some(({ name }) => name === cell.name))) return [];
    const plan = keepingOldCells(wanted, [held]);
    const kept = runs.filter((run) => sameInputs(held, plan, run) && existsSync(join(dir, tracePath(run, 1)))).length;
    const [same, named] = [planChanges(held, plan).length === 0, held.name === wanted.name];
    return [{ dir, same, named, kept, at: statSync(join(dir, 'plan.json')).mtimeMs }];
  });
  const [best] = candidates.sort((a, b) => +b.same - +a.same || +b.named - +a.named || b.kept - a.kept || b.at - a.at);
  if (best && (best.same || options.extend)) return best.dir;
  if (best?.kept && !wanted.model.scripted && best.dir !== fresh) {
    options.onNote?.(`${best.dir} holds ${best.kept} of these runs. With --extend they would not be paid for again.`);
  }
  return fresh;
}

/** Leaves these runs to be made again. The evidence as it was is kept whole, so that it still verifies. */
export function dropRuns(folder: GridFolder, { runs, why }: Outdated, { onNote }: GridOptions): void {
  if (runs.length === 0) return;
  const { knownBy, also } = FOLDER_FILES.grid;
  const aside = folder.setAside([...knownBy, ...also], 'copy');
  // Until the ledger is gone a kill changes nothing, and after that no fingerprint vouches for the runs that are left.
  folder.beginWith(undefined);
  removeLedger(folder.dir);
  for (const run of runs) {
    for (const { path } of readTraceFiles(folder.dir, run).toReversed()) rmSync(join(folder.dir, path));
  }
  // Or a later extension could bring back a run of the program as it was.
  if (runKindOf(folder.plan).fingerprint) rmSync(join(folder.dir, 'earlier'), { recursive: true, force: true });
  onNote?.(`${why} Making ${counted(runs.length, 'run')} again. The earlier evidence is in ${aside}.`);
}

/** The runs that the folder still needs. `onHeld` is given the attempts that it already holds of each run. */
export function runsLeft(
  { dir, plan, extended }: GridFolder,
  { replay, onNote }: GridOptions,
  onHeld: (attempts: readonly Trace[]) => void,
): { pending: Pending[]; total: number } {
  const runs = plannedRuns(plan);
  const pending = runs.flatMap((run): Pending[] => {
    const attempts = readAttempts(dir, run);
    onHeld(attempts);
    const first = attempts.length + 1;
    const last = replay === undefined ? attempts.length + ATTEMPTS_A_COMMAND : readAttempts(replay, run).length;
    return needsRetry(attempts) && first <= last ? [{ run, first, last, after: basisOf(plan, run) }] : [];
  });
  if (runs.length === 0) onNote?.('This shard is dealt no run. Give no more shards than the plan has runs.');
  const done = runs.length - pending.length;
  if (done > 0 && !extended) onNote?.(`Resuming ${dir}: ${done} of ${counted(runs.length, 'run')} already done.`);
  return { pending, total: runs.length };
}

/**
 * Refuses a trace that was edited after the ledger was derived, because the new ledger, which may be signed, would hide
 * the edit. A run whose trace is gone is only made again.
 */
function checkUnchanged(dir: string, plan: Plan, { onNote }: GridOptions): void {
  const ledger = readStoredLedger(dir);
  if (!('format' in ledger)) return;
  const digests = new Map(ledger.runs.map(({ cell, run, traces }) => [`${cell}/${run}`, traces]));
  const gone: string[] = [];
  for (const run of plannedRuns(plan)) {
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
  if (gone.length > 0) onNote?.(`Running again what the ledger lists, but whose trace is gone: ${listed(gone)}.`);
}
