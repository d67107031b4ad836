// A data set as the source of an audit's controls.

import { faultTrials } from '../../audit/judging/model-faults.js';
import type { AnyInput } from '../../audit/request.js';
import type { Session, Source } from '../../audit/source.js';
import type { AuditPlan } from '../../audit/types.js';
import { ownSourceOf } from '../../audit/verifier-code.js';
import { MustfailError } from '../../base/error.js';
import { importFile } from '../../base/import-file.js';
import { createRandom } from '../../base/random.js';
import { checkKnown, checkUsage } from '../../base/usage.js';
import { MAY_SKIP } from '../../findings/judge.js';
import { ANSWER_KINDS } from './answers/index.js';
import { type AnswerKind, defineAnswerKind } from './answers/kind.js';
import { type Asker, createAsker, graderOf } from './asker.js';
import { chooseRows } from './choose-rows.js';
import { compared } from './compared.js';
import { departureOf } from './departure.js';
import { DatasetFold } from './fold.js';
import { pathsOfContext } from './given.js';
import { readingsOf } from './golds.js';
import { waysToCall } from './guesses.js';
import { type Choices, goesByRules, type Inferred, infer } from './infer.js';
import { GOLD, PADDED, pays } from './marks.js';
import { gatherPanel } from './panel.js';
import { hintsOf, reachOf, requested } from './request.js';
import { type Row, rowsOf, type Survey } from './rows.js';
import { DATASET_SENTENCES } from './sentences.js';
import { hintedTemplates } from './templates.js';
import { tryRows } from './try-rows.js';
import type { Contents, DatasetLine, DatasetPlan, Reach, Setup } from './types.js';
import { ANSWER_TYPES, type AnswerType } from './values/types.js';
import { datasetWords } from './words.js';

/** For the injected faults and the changes that keep a label. */
const CALLS_FOR_A_JUDGE = 270;
/** Below this bound, trying every template would take too much of it. */
const FEW_CALLS = 500;

/** Rows that another source has read, in place of those of `--dataset`. */
export interface GivenRows {
  rows(): AsyncGenerator<Row[]>;
  /** The templates that its completions are written in. */
  templates: string[];
  /** Told how the grader is called, once that is known. `paid` says that each call costs money. */
  onInferred(inferred: Inferred, asker: Asker, paid: boolean): void;
}

export const datasetSource = {
  schema: 'audit-dataset',
  fold: (plan, contents) => new DatasetFold(plan, contents),
  sentences: DATASET_SENTENCES,
  words: datasetWords,
  compared,
  details: () => import('./details.js'),

  async prepare(input: AnyInput, common: AuditPlan, given?: GivenRows) {
    const { answer = null } = input;
    if (answer !== null) checkKnown('type of answer', answer, [...ANSWER_TYPES, 'code', 'sql']);
    const kinds = await ownKinds(input.answers);
    const { found, name, gold, ...asked } = await requested(input, common, given?.rows());
    const dataset = {
      name,
      gold,
      answer: answer as AnswerType | null,
      ...asked,
      maySkip: MAY_SKIP,
      kinds: kinds.map(({ name, claim, about = name }) => ({ name, claim, about })),
    };
    const [plan, all] = [{ ...common, dataset }, [...ANSWER_KINDS, ...kinds]];
    return {
      plan: { dataset },
      drawn: { digest: found.digest, rows: found.rows, path: found.path },
      contextNames: [...Object.keys(found.columns), 'gold'],
      scored: true,
      list: async () =>
        (await import('./list.js')).listAnswers(rowsOf(input.dataset as string, gold), found, plan, all),
      run: (session) => run(session, input, plan, found, all, given),
    };
  },
} satisfies Source<DatasetPlan, Contents, DatasetLine>;

async function run(
  own: Session<DatasetLine>,
  input: AnyInput,
  plan: AuditPlan & DatasetPlan,
  found: Survey,
  kinds: AnswerKind[],
  given?: GivenRows,
) {
  const { dataset, seed, maxCalls } = plan;
  const { sample, path, columns } = found;
  const { session, testJudge } = gatherPanel(own, kinds);
  const [{ reach }] = (await session.steps([null], async (_, caller) => {
    const signature = await graderOf(caller)?.signature();
    return { reach: signature ? { kind: 'python', signature } : reachOf(input) };
  })) as [{ reach: Reach }];
  const isPython = reach.kind === 'python';
  checkUsage(isPython || input.bind === undefined, '--bind is for the parameters of a Python function.');

  const paid = session.observed || reach.kind === 'url';
  const reserved = session.observed && maxCalls !== null ? Math.min(CALLS_FOR_A_JUDGE, maxCalls >> 2) : 0;
  const allowed = (maxCalls ?? Number.POSITIVE_INFINITY) - reserved;
  const asker = createAsker(session, path, allowed, isPython && !paid, pathsOfContext(input));
  const { departures, ...ways } = waysToCall(reach, {
    source: ownSourceOf(input),
    columns: { sample: columns, gold: path },
    overrides: dataset.bind,
    passAt: input.passAt,
  });
  const takesThreshold = input.passAt === undefined || ways.bindings[0]?.threshold !== undefined;
  checkUsage(
    takesThreshold,
    "Over a data set, --pass-at is only for promptfoo's threshold. Each answer is compared with its gold.",
  );
  // In Inspect, any one of several targets is right, unless they are the letters of a multiple choice.
  const anyOf = isPython && reach.signature.inspect === true && !reach.signature.solver;
  const choices: Choices = {
    ...ways,
    readings: readingsOf(sample, path, dataset.answer, anyOf),
    sample,
    type: dataset.answer,
    template: dataset.template,
    preferred: [session.template ?? [], given?.templates ?? []].flat(),
    hints: () => hintsOf(sample[0] as Row, input),
    frugal: paid || (maxCalls ?? FEW_CALLS) < FEW_CALLS,
    random: createRandom(seed, 'rows for inference'),
  };
  const usual = await infer(asker, choices);
  if (usual === undefined) return null;
  const departed = pays(usual.marks) ? undefined : await departureOf(asker, choices, departures, path);
  const called = departed?.inferred ?? usual;
  const byRules = !choices.frugal && (await goesByRules(asker, called, path));
  const inferred: typeof called = byRules && dataset.answer === null ? { ...called, type: 'open' } : called;
  given?.onInferred(inferred, asker, paid);

  const { block, binding, reading, type, marks, templatesTried } = inferred;
  const rows = given?.rows ?? (() => rowsOf(input.dataset as string, dataset.gold));
  const { noGold, shapes, ...chosen } = await chooseRows(rows(), inferred, plan, paid || maxCalls !== null);
  const worked = reading.worked === true;
  const read = {
    reading: reading.name,
    type,
    worked,
    noGold,
    shapes,
    ...(byRules && { byRules }),
    ...(departed && { unpaid: departed.unpaid }),
  };
  await asker.note({ setup: { block, binding, template: marks.template, templatesTried, ...read } satisfies Setup });
  if (!pays(marks)) return null;

  const hinted = dataset.template === null && !choices.frugal ? hintedTemplates(ownSourceOf(input)) : [];
  await tryRows({ asker, inferred, kinds, plan, path, paid, hinted, ...chosen, rows });
  asker.left += reserved;
  await injectFaults(asker, inferred);
  if (!given) await testJudge(plan, inferred, path, asker.left);
  return null;
}

async function injectFaults(asker: Asker, inferred: Inferred): Promise<void> {
  const trials = faultTrials(asker.watched.callsAt(inferred.marks.bar));
  const questions = trials.map(({ on: { call, record }, injected }) => ({ ...call, record, injected }));
  if (questions.length > 0) await asker.openBlock('fault', inferred.binding).ask(questions);
}

async function ownKinds(answers: AnyInput['answers'] = []): Promise<AnswerKind[]> {
  const kinds: AnswerKind[] = [];
  for (const given of [answers].flat()) {
    const exported = typeof given === 'string' ? Object.values(await importFile(given)).flat() : [given];
    if (exported.length === 0) throw new MustfailError('input', `${given} exports no kind of answer. Export one.`);
    kinds.push(...exported.map((kind) => defineAnswerKind(kind as AnswerKind)));
  }
  const names = [GOLD, PADDED, ...[...ANSWER_KINDS, ...kinds].map(({ name }) => name)];
  const twice = names.find((name, place) => names.indexOf(name) < place);
  checkUsage(twice === undefined, `Two kinds of answer are named "${twice}". Rename yours.`);
  return kinds;
}
