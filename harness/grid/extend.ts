import { existsSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { earlierFolder, parseTrace, readEarlierPlans, readStored, tracePath, writePlan } from '../../ledger/folder.js';
import { LEDGER_FILES, readStoredLedger } from '../../ledger/ledger-file.js';
import { cellInputs, planDigest, plannedRuns, runId, sameInputs } from '../../ledger/plan.js';
import type { Plan, RunId } from '../../ledger/types.js';
import { digestJson, digestText } from '../base/digest.js';
import { MustfailError, messageOf } from '../base/error.js';
import { counted, listed } from '../base/printable.js';
import { differingParts } from '../evidence/folder.js';

/**
 * Brings a folder up to a new plan. The old plan and its ledger go under `earlier/`, and so does every trace whose
 * inputs have changed. Each step is one rename, and `finishExtending` makes whichever a killed command did not.
 */
export function extendFolder(dir: string, held: Plan, plan: Plan): string {
  const moves = movesTowards(dir, plan, readEarlierPlans(dir).set(planDigest(held), held));
  const earlier = earlierFolder(dir, planDigest(held));
  writePlan(earlier, held);
  for (const name of LEDGER_FILES) if (existsSync(join(dir, name))) move(join(dir, name), join(earlier, name));
  writePlan(dir, plan);
  for (const { from, to } of moves) move(from, to);

  const runs = plannedRuns(plan);
  const toMake = runs.filter((run) => !existsSync(join(dir, tracePath(run, 1))));
  const aside = new Set(moves.filter(({ back }) => !back).map(({ run }) => runId(run)));
  const again = toMake.filter((run) => aside.has(runId(run))).length;
  const changes = planChanges(held, plan);
  return [
    `Extending ${dir}${changes.length > 0 ? ` (${changes.join('; ')})` : ''}.`,
    `Keeping ${counted(runs.length - toMake.length, 'run')}, and making ${toMake.length}: ${toMake.length - again} new and ${again} again.`,
    ...(aside.size > 0 ? [`Set aside ${counted(aside.size, 'run')} under ${dirname(earlier)}.`] : []),
  ].join('\n');
}

export function finishExtending(dir: string, plan: Plan): void {
  const earlier = readEarlierPlans(dir);
  if (earlier.size > 0) for (const { from, to } of movesTowards(dir, plan, earlier)) move(from, to);
}

interface Move {
  run: RunId;
  from: string;
  to: string;
  /** A trace that was set aside fits the plan again. */
  back?: true;
}

/** Each trace is judged by the plan that its first line names, so the answer is right wherever a kill left the files. */
function movesTowards(dir: string, plan: Plan, earlier: ReadonlyMap<string, Plan>): Move[] {
  const plans = new Map([...earlier, [planDigest(plan), plan]]);
  const wanted = new Set(plannedRuns(plan).map(runId));
  const fits = (run: RunId, madeUnder: Plan): boolean => wanted.has(runId(run)) && sameInputs(madeUnder, plan, run);
  const moves: Move[] = [];
  const taken = new Set<string>();

  for (const path of tracesIn(dir)) {
    const from = join(dir, path);
    const { start } = parseTrace(readStored(from) ?? '', from);
    const madeUnder = plans.get(start.plan);
    if (!madeUnder) {
      const problem = `${from} was made under a plan that the folder does not hold`;
      throw new MustfailError(
        'format',
        `${problem}. Restore ${dirname(earlierFolder(dir, start.plan))}, or give --out another folder.`,
      );
    }
    if (fits(start, madeUnder)) taken.add(path);
    else moves.push({ run: start, from, to: unused(join(earlierFolder(dir, start.plan), path)) });
  }

  let vouched: Map<string, Set<string>> | undefined;
  for (const [digest, madeUnder] of earlier) {
    for (const path of tracesIn(earlierFolder(dir, digest))) {
      const from = join(earlierFolder(dir, digest), path);
      const run = runOfPath(path);
      if (taken.has(path) || !run || !fits(run, madeUnder)) continue;
      vouched ??= digestsInLedgers(dir, earlier, plan);
      if (vouched.get(path)?.has(digestText(readStored(from) ?? '')) === false) {
        throw new MustfailError('format', `${from} changed after it was set aside. Restore it, or remove it.`);
      }
      taken.add(path);
      moves.push({ run, from, to: join(dir, path), back: true });
    }
  }
  return moves;
}

/** What the earlier ledgers list under each path, of the runs that fit the plan. */
function digestsInLedgers(dir: string, earlier: ReadonlyMap<string, Plan>, plan: Plan): Map<string, Set<string>> {
  const digests = new Map<string, Set<string>>();
  for (const [digest, madeUnder] of earlier) {
    const ledger = readStoredLedger(earlierFolder(dir, digest));
    for (const { cell, run: name, traces } of 'format' in ledger ? ledger.runs : []) {
      const run = runOfPath(`runs/${cell}/${name}.jsonl`);
      if (!run || !sameInputs(madeUnder, plan, run)) continue;
      for (const [index, trace] of traces.entries()) {
        const path = tracePath(run, index + 1);
        digests.set(path, (digests.get(path) ?? new Set<string>()).add(trace));
      }
    }
  }
  return digests;
}

function tracesIn(dir: string): string[] {
  if (!existsSync(join(dir, 'runs'))) return [];
  const paths = readdirSync(join(dir, 'runs'), { recursive: true, encoding: 'utf8' });
  return paths.map((path) => `runs/${path.replaceAll('\\', '/')}`).filter(runOfPath);
}

function runOfPath(path: string): RunId | undefined {
  const [, cell, framework, seed] = /^runs\/([^/]+)\/([^/]+)-s(\d+)(?:\.a\d+)?\.jsonl$/.exec(path) ?? [];
  return cell && framework
    ? { cell, framework: framework === 'model' ? null : framework, seed: Number(seed) }
    : undefined;
}

/** Nothing that was set aside is ever overwritten. */
function unused(path: string): string {
  let free = path;
  for (let copy = 2; existsSync(free); copy++) free = `${path}.${copy}`;
  return free;
}

function move(from: string, to: string): void {
  try {
    mkdirSync(dirname(to), { recursive: true });
    renameSync(from, to);
  } catch (cause) {
    throw new MustfailError('environment', `Could not move ${from} to ${to}: ${messageOf(cause)}.`, { cause });
  }
}

/** The runs of one folder are of one model, asked in one way. The wire format is each framework's own matter. */
export function isSameModel({ model: a }: Plan, { model: b }: Plan): boolean {
  return differingParts(a, b).every((part) => part === 'wire');
}

/** What differs between two plans, in words. The release that made them, and where their sources lie, do not count. */
export function planChanges(held: Plan, plan: Plan): string[] {
  const byName = <T extends { name: string }>(items: T[], digestOf: (item: T) => string): Map<string, string> =>
    new Map(items.map((item) => [item.name, digestOf(item)]));
  const members: Record<string, (of: Plan) => Map<string, string>> = {
    seeds: ({ seeds }) => new Map(seeds.map((seed) => [String(seed), ''])),
    frameworks: ({ frameworks }) => byName(frameworks, digestJson),
    cells: (of) => byName(of.cells, (cell) => digestJson(cellInputs(of, cell))),
  };
  const ofMembers = Object.entries(members).flatMap(([part, membersOf]) => {
    const [before, after] = [membersOf(held), membersOf(plan)];
    const changed = [...after.keys()].filter((name) => before.has(name) && before.get(name) !== after.get(name));
    const groups = Object.entries({
      added: [...after.keys()].filter((name) => !before.has(name)),
      removed: [...before.keys()].filter((name) => !after.has(name)),
      changed: part === 'cells' ? changed.map((name) => name + changedFiles(held, plan, name)) : changed,
    }).filter(([, names]) => names.length > 0);
    return groups.length > 0 ? [`${part}: ${groups.map(([how, names]) => `${listed(names)} ${how}`).join(', ')}`] : [];
  });
  const told = ['format', 'mustfail', 'tasks', ...Object.keys(members)];
  const others = differingParts(held, plan).filter((part) => !told.includes(part));
  const model = `model: ${listed(differingParts(held.model, plan.model))} changed`;
  return [...ofMembers, ...others.map((part) => (part === 'model' ? model : part))];
}

function changedFiles(held: Plan, plan: Plan, name: string): string {
  const [before, after] = [held, plan].map(({ cells }) => cells.find((cell) => cell.name === name)?.files);
  const files = before && after ? differingParts(before, after) : [];
  return files.length > 0 ? ` (${listed(files)})` : '';
}
