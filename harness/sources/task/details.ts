import { shareText } from '../../../ledger/text/figures.js';
import type { StoredAudit } from '../../audit/derive.js';
import { findingText } from '../../audit/sentences.js';
import type { Texts } from '../../base/file-tree.js';
import { groupBy } from '../../base/maps.js';
import { diffLines } from '../../report/audit/diff-lines.js';
import { facts, fold as folded, note, quote } from '../../report/blocks.js';
import type { Block, Figure, Item, Mark, Overview, Step, Story } from '../../report/page.js';
import type { CsvRow, Tell } from '../../report/types.js';
import { paidIn, type TaskFold, type TriedStep, triedIn } from './fold.js';
import { controlId, counterexampleOf, isMutant } from './remarks.js';
import { isPaid, rewardOf } from './reward.js';
import { controlText } from './sentences.js';
import type { Proof, Run, TaskLine, Trial } from './types.js';

type Outcome = 'wrong, and paid' | 'paid' | 'no reward' | 'refused';
const MARKS: Record<Outcome, Mark> = {
  'wrong, and paid': 'bad',
  paid: 'unsure',
  'no reward': 'unsure',
  refused: 'good',
};

function outcomeOf(trial: Trial, { solved }: TriedStep): Outcome {
  if (isPaid(trial, solved[0] as Run)) return trial.proof.by === 'none' ? 'paid' : 'wrong, and paid';
  return trial.runs.at(-1)?.rewards === null ? 'no reward' : 'refused';
}

function proofText(proof: Proof): string {
  if (proof.by === 'schema') return `It breaks ${proof.keywords.join(', ')} of the published schema`;
  return proof.by === 'instruction' ? 'The task asks for more' : 'None: it may be a right answer';
}

const rewardsText = (runs: readonly Run[]): string =>
  runs.map((run) => rewardOf(run) ?? `none: the tests ${run.error}`).join(', ');

/** The list has each task, and then each paid mutant, so that a finding can link to its own. */
export function overview({ fold, report }: StoredAudit, tell: Tell): Omit<Overview, 'findings'> {
  const lines = (fold as TaskFold).tasks.map(({ line }) => line);
  const remarks = groupBy([...report.findings, ...report.accepted, ...report.notes], ({ clause }) => clause);
  const items: Item[] = [];
  for (const line of lines) {
    const own = remarks.get(line.task) ?? [];
    const has = (severity: string): boolean => own.some((one) => one.severity === severity);
    const result: Figure = has('finding')
      ? { text: 'finding', mark: 'bad' }
      : has('unmeasured')
        ? { text: 'not measured', mark: 'unsure' }
        : own.length > 0
          ? { text: 'warning', mark: 'unsure' }
          : { text: 'held', mark: 'good' };
    const told = own.map((one) =>
      note(
        one.severity === 'unmeasured' ? one.summary : `${findingText(one)}. ${one.fault}`,
        one.severity === 'finding' ? 'bad' : 'unsure',
      ),
    );
    const { reason = '' } = report.clauses.find(({ id }) => id === line.task) ?? {};
    items.push({
      id: line.task,
      figures: [{ text: reason }, result],
      facets: { kind: ['task'], result: [result.text], task: [line.task] },
    });
    tell(storyOf(line, `${line.task}: ${reason}.`, told));
  }
  for (const line of lines) {
    for (const step of triedIn(line)) {
      for (const trial of paidIn(step)) {
        const outcome = outcomeOf(trial, step);
        items.push({
          id: controlId(line.task, step.step, trial),
          figures: [{ text: controlText(trial) }, { text: outcome, mark: MARKS[outcome] }],
          facets: { kind: ['paid mutant'], result: [outcome], task: [line.task], edit: [trial.edit] },
        });
        tell({
          sentence: `${line.task} pays in full when ${controlText(trial)}.`,
          panels: [],
          steps: [stepOf(line, step, trial)],
        });
      }
    }
  }

  const outcomes = lines
    .flatMap(triedIn)
    .flatMap((step) =>
      step.trials
        .filter(isMutant)
        .map((trial) => ({ edit: trial.edit, proved: trial.proof.by !== 'none', outcome: outcomeOf(trial, step) })),
    );
  const rows = [...groupBy(outcomes, ({ edit }) => edit)].map(([edit, own]): Figure[] => [
    { text: edit },
    ...(['wrong, and paid', 'paid'] as const).map((result): Figure => {
      const tried = own.filter(({ proved }) => proved === (result !== 'paid'));
      const count = tried.filter(({ outcome }) => outcome === result).length;
      return tried.length === 0
        ? { text: '' }
        : {
            text: shareText({ count, n: tried.length }),
            share: count / tried.length,
            ...(count > 0 && { link: { edit, result } }),
          };
    }),
  ]);
  const layer = {
    title: 'Mutants paid',
    legend: "The mutants of each kind that earned the solution's reward, of those that were tried.",
    harmful: true,
    header: ['Edit', 'Proved wrong', 'May be right'],
    rows,
  };
  return {
    layers: rows.length > 0 ? [layer] : [],
    tables: [],
    list: { title: 'Tasks, and the mutants that they paid', noun: 'result', header: ['Name', 'What', 'Result'], items },
  };
}

function storyOf(line: TaskLine, sentence: string, told: Block[]): Story {
  const steps = triedIn(line);
  const panels = steps.map(
    (step): Step => ({
      title: step.step === null ? 'The solution' : `The solution of step ${step.step}`,
      blocks: [
        facts({ Rewards: rewardsText(step.solved), Sandbox: step.sandbox, Tests: step.mode }),
        ...step.deliverables.map(({ path, schema }) =>
          folded(schema ? `${path}, with the schema ${schema.name}` : path, [
            quote('', textOf(step.solution[path], line.texts) ?? '(not kept)'),
          ]),
        ),
      ],
    }),
  );
  const order: Mark[] = ['bad', 'unsure', 'good'];
  const trials = steps.flatMap((step) =>
    step.trials.filter(({ edit }) => edit !== 'rewritten').map((trial) => stepOf(line, step, trial)),
  );
  return {
    sentence,
    panels: [...(told.length > 0 ? [{ title: 'What was found', blocks: told }] : []), ...panels],
    steps: trials.sort((a, b) => order.indexOf(a.mark as Mark) - order.indexOf(b.mark as Mark)),
  };
}

function textOf(digest: string | null | undefined, texts: Texts): string | undefined {
  return digest === null ? '' : texts[digest ?? ''];
}

/** A paid mutant's files are kept, so each shows as a diff. Of a refused one, only the changed field is known. */
function stepOf({ task, texts }: TaskLine, step: TriedStep, trial: Trial): Step {
  const outcome = outcomeOf(trial, step);
  const diffs = Object.entries(trial.changes).flatMap(([path, digest]): Block[] => {
    const [was, now] = [textOf(step.solution[path], texts), textOf(digest, texts)];
    return was === undefined || now === undefined || outcome === 'refused'
      ? []
      : [note(path), { type: 'diff', lines: diffLines(was.trimEnd(), now.trimEnd()) }];
  });
  const { good, artifact } = counterexampleOf(task, step, trial, texts);
  const { output } = trial.runs.at(-1) ?? {};
  const what = controlText(trial);
  return {
    title: step.step === null ? what : `Step ${step.step}: ${what}`,
    aside: outcome,
    mark: MARKS[outcome],
    blocks: [
      ...(diffs.length === 0 && trial.field ? [{ type: 'diff', lines: diffLines(good, artifact) } as const] : diffs),
      ...(outcome === 'refused' ? [] : [facts({ Rewards: rewardsText(trial.runs), Proof: proofText(trial.proof) })]),
      ...(output ? [quote('The tests printed', output)] : []),
    ],
  };
}

export function rows({ fold }: StoredAudit): CsvRow[] {
  const body = (fold as TaskFold).tasks.flatMap(({ line }) =>
    line.steps.flatMap((step): CsvRow[] => {
      if ('cannotRun' in step)
        return [[line.task, step.step, null, null, null, null, null, null, `could not run: ${step.cannotRun}`]];
      const full = rewardOf(step.solved[0] as Run);
      const trials = step.trials.map((trial) => [
        trial.edit,
        trial.file ?? null,
        trial.field?.pointer ?? null,
        trial.proof.by,
        rewardOf(trial.runs.at(-1) as Run),
        full,
        outcomeOf(trial, step),
      ]);
      return [['solution', null, null, null, full, full, null], ...trials].map((row) => [line.task, step.step, ...row]);
    }),
  );
  return ['task step edit file field proof reward solution_reward outcome'.split(' '), ...body];
}
