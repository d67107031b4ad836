import { existsSync } from 'node:fs';
import { join } from 'node:path';
import {
  earlierFolder,
  readEarlierPlans,
  readPlan,
  readTraceFiles,
  type TraceFile,
  writePlan,
} from '../../ledger/folder.js';
import { plannedRuns, runId } from '../../ledger/plan.js';
import type { Plan, RunId } from '../../ledger/types.js';
import { checkTraces, verifyLedger } from '../../ledger/verify/verify.js';
import { MustfailError } from '../base/error.js';
import { counted, listed } from '../base/printable.js';
import { writeWhole } from '../base/write-file.js';
import { claimFolder, differingParts, planConflict } from '../evidence/folder.js';
import { defaultFolder } from './2-resume.js';
import type { GridResult } from './conclude.js';
import { type Concluding, checkBaseline, concludeGrid } from './conclude.js';

const RUNS_NAMED = 20;

export interface MergeOptions extends Concluding {
  out?: string;
  onNote(text: string): void;
}

/** Puts the runs of one plan's folders into one. Nothing is written until every folder has been checked. */
export async function mergeFolders(dirs: readonly string[], options: MergeOptions): Promise<GridResult> {
  await checkBaseline(options);
  const plan = sharedPlan(dirs);
  const { out: dir = `${defaultFolder(plan, {})}-merged` } = options;
  // Runs that the output already holds are evidence like any other.
  const holdsRuns = existsSync(join(dir, 'plan.json')) && differingParts(readPlan(dir), plan).length === 0;
  const sources = [...new Set(holdsRuns ? [dir, ...dirs] : dirs)];
  for (const source of sources) await checkFolder(source);
  const runs = plannedRuns(plan);
  checkConflicts(runs, sources);

  const folder = claimFolder(dir, { kind: 'grid', conflict: () => planConflict(readPlan(dir), plan) });
  try {
    writePlan(dir, plan);
    // The runs that an extended shard kept name the plans under which they were made.
    for (const [digest, earlier] of sources.flatMap((source) => [...readEarlierPlans(source)])) {
      writePlan(earlierFolder(dir, digest), earlier);
    }
    const missing: string[] = [];
    for (const run of runs) {
      const files = copiesOf(run, sources)[0]?.files ?? [];
      if (files.length === 0) missing.push(runId(run));
      for (const { path, text } of files) if (!existsSync(join(dir, path))) writeWhole(join(dir, path), text);
    }
    if (missing.length > 0) options.onNote(missingNote(missing, dirs));
    return await concludeGrid(dir, options);
  } finally {
    folder.release();
  }
}

function sharedPlan([first = '', ...others]: readonly string[]): Plan {
  const { shard: _shard, ...plan } = readPlan(first);
  for (const other of others) {
    const parts = differingParts(plan, readPlan(other)).filter((part) => part !== 'shard');
    if (parts.length === 0) continue;
    throw new MustfailError(
      'input',
      `${first} and ${other} hold different plans (they differ in: ${parts.join(', ')}). Run every shard with the same flags and files.`,
    );
  }
  return plan;
}

/** A command that was killed leaves no ledger, and its finished runs are still good. */
async function checkFolder(dir: string): Promise<void> {
  const { findings } = await (existsSync(join(dir, 'ledger.json')) ? verifyLedger(dir) : checkTraces(dir, undefined));
  const [first] = findings;
  if (!first) return;
  const place = [dir, first.cell, first.run].filter(Boolean).join(', ');
  throw new MustfailError('format', `${place}: ${first.message} Nothing was merged. See: mustfail verify ${dir}`);
}

/** A run's attempts in each folder that has any, the most attempts first. */
function copiesOf(run: RunId, dirs: readonly string[]): { dir: string; files: TraceFile[] }[] {
  const copies = dirs.map((dir) => ({ dir, files: readTraceFiles(dir, run) }));
  return copies.filter(({ files }) => files.length > 0).sort((a, b) => b.files.length - a.files.length);
}

/** A copy that was resumed has further attempts, and is no conflict. Two makings of one attempt are. */
function checkConflicts(runs: readonly RunId[], dirs: readonly string[]): void {
  const conflicts = runs.flatMap((run) => {
    const [fullest, ...rest] = copiesOf(run, dirs);
    const rival = rest.find(({ files }) => files.some(({ text }, at) => text !== fullest?.files[at]?.text));
    return rival ? [`  ${runId(run)}: ${fullest?.dir} and ${rival.dir}`] : [];
  });
  if (conflicts.length === 0) return;
  const more = conflicts.length > RUNS_NAMED ? [`  and ${conflicts.length - RUNS_NAMED} more`] : [];
  const problem = `Two folders hold different traces of ${counted(conflicts.length, 'run')}, so nothing was merged.`;
  const mend = 'Leave out one folder of each pair, or give --out a new folder if it is one of them.';
  throw new MustfailError('input', [problem, ...conflicts.slice(0, RUNS_NAMED), ...more, mend].join('\n'));
}

function missingNote(missing: readonly string[], dirs: readonly string[]): string {
  const shards = dirs.map((dir) => readPlan(dir).shard);
  const count = shards.every((shard) => shard?.count === shards[0]?.count) ? (shards[0]?.count ?? 0) : 0;
  const absent = Array.from({ length: count }, (_, at) => at + 1)
    .filter((index) => !shards.some((shard) => shard?.index === index))
    .map((index) => `${index}/${count}`);
  const cause = absent.length > 0 ? `No folder holds shard ${listed(absent, RUNS_NAMED)}.` : 'Resume their shards.';
  return `Missing ${counted(missing.length, 'run')}: ${listed(missing, RUNS_NAMED)}. ${cause}`;
}
