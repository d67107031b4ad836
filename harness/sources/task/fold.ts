import type { Fold } from '../../audit/source.js';
import { type AuditPlan, type ClauseReport, type Measured, type Rate, type Remark, remark } from '../../audit/types.js';
import { digestJson, digestText } from '../../base/digest.js';
import { groupBy } from '../../base/maps.js';
import { counted } from '../../base/printable.js';
import { wilson } from '../../base/wilson.js';
import { jsonOf, keywordsBroken } from './deliverables.js';
import { controlId, isMutant, remarksOn } from './remarks.js';
import { isEarned, isPaid } from './reward.js';
import type { Listing, Run, StepRecord, TaskLine, TaskPlan, Trial, Tried } from './types.js';

export type TriedStep = Tried & Pick<StepRecord, 'step'>;

/** The tasks of this audit's shard. They are dealt in turn, as a grid's runs are. */
export function dealt<T extends { name: string }>(
  tasks: readonly T[],
  { task, control }: TaskPlan & Pick<AuditPlan, 'control'>,
): T[] {
  const { index, count } = task.shard ?? { index: 1, count: 1 };
  return tasks.filter(({ name }, at) =>
    control === null ? at % count === index - 1 : name === control.split('::')[0],
  );
}

export function triedIn({ steps }: TaskLine): TriedStep[] {
  return steps.filter((step) => 'solved' in step);
}

export function paidIn({ trials, solved }: Tried): Trial[] {
  return trials.filter((trial) => isMutant(trial) && isPaid(trial, solved[0] as Run));
}

export class TaskFold implements Fold<TaskLine> {
  readonly tasks: { line: TaskLine; remarks: Remark[] }[] = [];

  constructor(
    private readonly plan: AuditPlan & TaskPlan,
    readonly listing: Listing,
  ) {}

  add(line: TaskLine): void {
    this.tasks.push({ line, remarks: line.steps.flatMap((step) => remarksOn(line.task, step, line.texts)) });
  }

  finish(): Measured {
    const { name, shard, trials } = this.plan.task;
    const ran = this.tasks
      .filter(({ remarks }) => !remarks.some(({ kind }) => kind === 'cannot-run'))
      .map(({ line }) => triedIn(line));
    const steps = ran.flat();
    const mutants = steps.flatMap((step) => step.trials.filter(isMutant));
    const proved = steps.flatMap((step) =>
      step.trials
        .filter(({ proof }) => proof.by !== 'none')
        .map((trial) => ({ trial, paid: isPaid(trial, step.solved[0] as Run) })),
    );
    const solved = steps.flatMap((step) =>
      step.solved.map((run) => ({ run, earned: isEarned(run, step.trials[0]?.runs[0]) })),
    );
    const having = (holds: (step: Tried) => boolean): number => ran.filter((own) => own.some(holds)).length;

    const rankOf = (one: Remark): number => (one.kind === 'survivor' ? one.rank : 0);
    const remarks = this.tasks.flatMap((each) => each.remarks).sort((a, b) => rankOf(a) - rankOf(b));
    const shared = having(({ mode }) => mode === 'shared');
    if (shared > 0 && this.plan.control === null) remarks.push(remark('warning', 'shared-mode', { tasks: shared }));
    const all = dealt(this.listing.tasks, this.plan).length;
    const cut = having(({ exhausted, trials: own }) => !exhausted && own.some(isMutant));
    return {
      spec: { id: name, version: 1, digest: digestJson(this.listing) },
      clauses: this.tasks.map(clauseOf),
      untested: [],
      rates: {
        falsePass: rateOf(
          proved.filter(({ paid }) => paid).length,
          proved.filter(({ trial }) => trial.runs[0]?.rewards === null).length,
          proved.length,
        ),
        falseFail: rateOf(
          solved.filter(({ run, earned }) => run.rewards && !earned).length,
          solved.filter(({ run }) => !run.rewards).length,
          solved.length,
        ),
      },
      controls: { drawn: mutants.length, run: mutants.length },
      calls: this.tasks
        .flatMap(({ line }) => triedIn(line))
        .reduce((sum, step) => sum + step.solved.length + step.trials.flatMap(({ runs }) => runs).length, 0),
      longest: 0,
      model: null,
      remarks,
      sampled: cut > 0 || shard !== null,
      tasks: {
        all,
        ran: ran.length,
        shard,
        sandboxes: Object.fromEntries(
          [...groupBy(ran, ([step]) => step?.sandbox)].map(([kind, alike]) => [kind, alike.length]),
        ),
        standIns: having(({ faithful, mode }) => !faithful && mode !== 'command'),
        mutants: {
          tried: mutants.length,
          proved: mutants.filter(({ proof }) => proof.by !== 'none').length,
          paid: steps.flatMap(paidIn).length,
          paidProved: steps.flatMap(paidIn).filter(({ proof }) => proof.by !== 'none').length,
        },
        cut,
        trials,
      },
    };
  }

  /** The files of each paid mutant that differ from the solution's, to be laid over it. */
  *files(): Iterable<[string, string]> {
    const part = (text: string): string => text.replace(/[^\w.-]+|^\.+/g, '_').slice(0, 100) || '_';
    for (const { line } of this.tasks) {
      for (const step of triedIn(line)) {
        for (const [at, trial] of paidIn(step).entries()) {
          const folder = [line.task, ...(step.step === null ? [] : [step.step]), `${at + 1}-${trial.edit}`];
          for (const [path, digest] of Object.entries(trial.changes)) {
            const text = line.texts[digest ?? ''];
            if (text !== undefined) yield [[...folder, ...path.split('/').filter(Boolean)].map(part).join('/'), text];
          }
        }
      }
    }
  }

  /** Checks each text against its digest, and proves again each finding that rests on a schema. */
  check(): { problems: string[]; notes: string[] } {
    const problems = this.tasks.flatMap(({ line: { task, texts }, line }) => [
      ...Object.entries(texts).flatMap(([digest, text]) =>
        digestText(text) === digest ? [] : `A file of ${task} does not match its digest.`,
      ),
      ...triedIn(line).flatMap((step) =>
        paidIn(step).flatMap((trial) => {
          const { proof, file = '' } = trial;
          const text = texts[trial.changes[file] ?? ''];
          if (proof.by !== 'schema' || text === undefined) return [];
          const [bundle, value] = [
            step.deliverables.find(({ path }) => path === file)?.schema?.bundle,
            jsonOf(Buffer.from(text)),
          ];
          const broken = bundle && value !== undefined ? keywordsBroken(bundle, value) : [];
          const holds = proof.keywords.length > 0 && proof.keywords.every((keyword) => broken.includes(keyword));
          return holds ? [] : `${controlId(task, step.step, trial)} does not break its schema as the evidence says.`;
        }),
      ),
    ]);
    return { problems, notes: [] };
  }
}

function rateOf(wrong: number, errors: number, calls: number): Rate {
  return { wrong, errors, calls, interval: wilson(wrong, calls), tolerated: 0 };
}

/** A task is to this report what a clause is to that of a spec: a line of its table, and a test of its JUnit. */
function clauseOf({ line, remarks }: TaskFold['tasks'][number]): ClauseReport {
  const steps = triedIn(line);
  const findings = remarks.filter(({ severity }) => severity === 'finding');
  const mutants = steps.flatMap(({ trials }) => trials.filter(isMutant));
  const paid = steps.flatMap(paidIn);
  const wrong = paid.filter(({ proof }) => proof.by !== 'none').length;
  const clause = { id: line.task, declared: false, calls: mutants.length, wrong };
  const unproved = paid.length > wrong ? `, and ${paid.length - wrong} that may be right` : '';
  const reason = `${counted(mutants.length, 'mutant')}; it paid ${counted(wrong, 'wrong one')}${unproved}`;
  if (findings.some(({ kind }) => kind === 'idle-paid'))
    return { ...clause, status: 'blind', reason: 'doing nothing is paid' };
  if (findings.length > 0)
    return {
      ...clause,
      status: 'partial',
      reason: wrong > 0 ? reason : findings.map(({ kind }) => kind.replaceAll('-', ' ')).join(', '),
    };
  if (remarks.some(({ kind }) => kind === 'cannot-run')) return { ...clause, status: 'error', reason: 'could not run' };
  if (remarks.some(({ kind }) => kind === 'no-deliverable'))
    return { ...clause, status: 'error', reason: 'no file to change' };
  return { ...clause, status: 'enforced', reason };
}
