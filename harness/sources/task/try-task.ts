// Tries one task: its solution, doing nothing, and then its mutants. It records what happened and judges nothing.

import { type Texts, treeOf } from '../../base/file-tree.js';
import { wellFormed } from '../../base/printable.js';
import { createRandom } from '../../base/random.js';
import { ShellEnded } from '../../sandbox/shell.js';
import { deliverablesOf, leaksOf } from './deliverables.js';
import { type Mutant, mutantsOf, rewritten } from './mutants.js';
import { earnsAsMuch, isEarned, isPaid, isSteady, troubleIn } from './reward.js';
import { CannotRun, type Rig, type Task, type Where } from './rig.js';
import type { Deliverable, Run, StepRecord, TaskLine, Trial, Tried } from './types.js';

/** Three runs of the solution, one of doing nothing and one of the rewritten solution, and a mutant with its second run. */
export const FEWEST_TRIALS = 8;
/** A mutant may loop, and need not be given all the time that the task allows. */
const PATIENCE = { timesTheSolution: 10, leastMs: 30_000 };

export async function tryTask(task: Task, where: Where): Promise<TaskLine> {
  const line: TaskLine = { task: task.name, steps: [], texts: {} };
  const record = async (step: string | null, work: () => Promise<unknown>): Promise<void> => {
    await work().catch((error) => {
      if (!(error instanceof CannotRun || error instanceof ShellEnded)) throw error;
      const cannotRun = error instanceof CannotRun ? error.message : `Setting it up ${error.message}.`;
      line.steps.push({ step, cannotRun: wellFormed(cannotRun) });
    });
  };
  await record(null, async () => {
    for (const { name, open } of task.steps()) {
      await record(name, async () => {
        const rig = await open(where);
        const tried = await tryStep(rig, `${task.name}/${name}`, where, line.texts).finally(rig.close);
        line.steps.push({ step: name, ...tried } satisfies StepRecord);
      });
    }
  });
  return line;
}

async function tryStep(rig: Rig, name: string, where: Where, texts: Texts): Promise<Tried> {
  const deliverables = deliverablesOf(rig);
  const budget = { left: where.trials };
  const attempt = (fresh: boolean) => runTrials(rig, deliverables, { fresh, budget, name, where, texts });
  let runs = await attempt(false);
  // Tests may leave something behind that is not restored. A reward varies only if it does so in new sandboxes too.
  if (!isSteady(runs.solved) && rig.mode !== 'command') {
    budget.left = where.trials;
    runs = await attempt(true);
  }
  const { sandbox, mode, doubts, faithful, solving } = rig;
  const answers = new Map(deliverables.map(({ path }) => [path, rig.made.get(path) ?? null]));
  return {
    sandbox,
    mode,
    doubts,
    faithful,
    ...(solving && {
      solving: { code: solving.code, output: solving.code === 0 ? (troubleIn(solving.output) ?? '') : solving.output },
    }),
    solution: { ...treeOf(rig.made), ...treeOf(answers, texts) },
    deliverables,
    leaks: leaksOf(rig, deliverables),
    ...runs,
  };
}

interface Attempt {
  /** Each run has a new sandbox. Otherwise one is restored between runs. */
  fresh: boolean;
  budget: { left: number };
  name: string;
  where: Where;
  texts: Texts;
}

async function runTrials(
  rig: Rig,
  deliverables: Deliverable[],
  { fresh, budget, name, where, texts }: Attempt,
): Promise<Pick<Tried, 'solved' | 'trials' | 'exhausted'>> {
  const [solved, trials]: [Run[], Trial[]] = [[], []];
  let timeoutMs: number | undefined;
  const test = (changes: Parameters<Rig['test']>[0], anew = fresh): Promise<Run> => {
    budget.left -= 1;
    return rig.test(changes, { fresh: anew, timeoutMs });
  };
  const solve = async (): Promise<void> => {
    const run = await test(new Map());
    // What passing tests print holds times, which would make the evidence differ from run to run.
    solved.push(isEarned(run, undefined) ? { ...run, output: troubleIn(run.output) } : run);
  };

  const started = performance.now();
  await solve();
  const [first] = solved as [Run];
  if (first.stopped) return { solved, trials, exhausted: false };
  const patienceMs = Math.max(PATIENCE.leastMs, PATIENCE.timesTheSolution * (performance.now() - started));
  await solve();
  // A solution that fails may be one that fails by chance.
  if (fresh || !isEarned(first, undefined)) for (let more = 0; more < 3 && isSteady(solved); more++) await solve();
  if (!isSteady(solved)) return { solved, trials, exhausted: false };
  timeoutMs = patienceMs;

  async function take({
    changes,
    further: _,
    ...control
  }: Omit<Mutant, 'changes'> & { changes: Mutant['changes'] | 'nothing' }): Promise<boolean> {
    const runs = [await test(changes)];
    if (control.proof.by !== 'none' && earnsAsMuch(runs[0] as Run, first)) runs.push(await test(changes, true));
    const paid = isPaid({ runs }, first);
    const tree = changes === 'nothing' ? {} : treeOf(changes, paid && control.edit !== 'rewritten' ? texts : undefined);
    trials.push({
      ...control,
      changes: tree,
      runs: runs.map(({ output, ...run }) => (run.rewards === null && output ? { ...run, output } : run)),
    });
    return paid;
  }

  const isNothingPaid = await take({
    id: 'nothing',
    edit: 'nothing',
    proof: { by: 'instruction' },
    changes: 'nothing',
  });
  if (isNothingPaid || !isEarned(first, trials[0]?.runs[0])) return { solved, trials, exhausted: false };

  const same = where.only === null ? rewritten(rig, deliverables) : undefined;
  if (same) await take(same);
  const unread = new Set<string | undefined>();
  let exhausted = true;
  for (const mutant of mutantsOf(rig, deliverables, createRandom(where.seed, `mutants of ${name}`))) {
    if (unread.has(mutant.file) || trials.some(({ id }) => id === mutant.id) || (where.only ?? mutant.id) !== mutant.id)
      continue;
    // There must be room for a second run of it, and for the last of the solution.
    exhausted = budget.left >= 3;
    if (!exhausted) break;
    if (!(await take(mutant))) continue;
    // Tests that do not miss a file, or its whole content, would pay every other change to it.
    if (mutant.edit === 'missing' || mutant.edit === 'empty') unread.add(mutant.file);
    const further = mutant.proof.by === 'none' && budget.left >= 3 ? mutant.further?.() : undefined;
    if (further && !trials.some(({ id }) => id === further.id)) await take(further);
    if (where.only !== null) break;
  }

  // If the sandbox had broken on the way, every mutant since would seem to have been refused.
  timeoutMs = undefined;
  await solve();
  return { solved, trials, exhausted };
}
