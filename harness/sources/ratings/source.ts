// Scales and pairs. Every call is one of the stage for judges, which also gives most of the figures.

import { parse } from 'node:path';
import { faultTrials } from '../../audit/judging/model-faults.js';
import { repliesOf } from '../../audit/judging/rewrites.js';
import { callsForJudging, type Means, openStage } from '../../audit/judging/stage.js';
import type { Asks, LabelledRow, Probe } from '../../audit/judging/types.js';
import type { AnyInput } from '../../audit/request.js';
import type { ListedControl, Listing, Session, Source } from '../../audit/source.js';
import type { UnwordedReport } from '../../audit/types.js';
import { digestJson } from '../../base/digest.js';
import { jsonText } from '../../base/exact-json.js';
import type { Json } from '../../base/json.js';
import { counted } from '../../base/printable.js';
import { checkUsage } from '../../base/usage.js';
import { textOf } from '../../spec/text/template.js';
import { choiceIn, type Labels, labelsOf, numberIn } from '../../verifiers/labels.js';
import { caseOptionsOf } from '../cases/cases.js';
import { compared } from './compared.js';
import { measureRatings, observedCalls } from './measure.js';
import { readPairs, readScale } from './rows.js';

const ERRORS_BEFORE_STOP = 4;
/** So many pairs get their second order from the calls that every row is allowed. */
const PAIRS_WITHIN_ALLOWANCE = 160;

export const scaleSource = sourceOf('score', readScale);
export const pairsSource = sourceOf('choice', readPairs);

function sourceOf(
  asks: Exclude<Asks, 'verdict'>,
  read: (input: AnyInput) => Promise<LabelledRow[]>,
): Source<{ ratings: string }, { digest: string }> {
  return {
    schema: 'audit-judging',
    fold: (plan, { digest }) => ({
      add() {},
      finish: (stopped, record) => measureRatings({ id: plan.ratings, version: 1, digest }, plan, stopped, record),
    }),
    words,
    compared,
    details: () => import('./details.js'),

    async prepare(input, plan) {
      checkUsage(input.passAt === undefined, '--pass-at needs labels that say pass or fail, and these are a scale.');
      checkUsage(plan.repeats === 1, '--repeats does not apply to a scale, whose rows are asked again anyway.');
      const all = await read(input);
      const rows = all.filter(({ id }) => asks === 'score' || id === (plan.control ?? id));
      checkUsage(plan.control === null || all.some(({ id }) => id === plan.control), `There is no ${plan.control}.`);
      const further = asks === 'choice' ? Math.max(0, rows.length - PAIRS_WITHIN_ALLOWANCE) : 0;
      const calls = Math.min(plan.maxCalls ?? Infinity, rows.length + further + callsForJudging(rows.length));
      const labels = asks === 'choice' ? labelsOf(input.labels, ['a', 'b', 'tie']) : {};
      const scores = rows.map(({ label }) => label).sort((a, b) => a - b);
      const alias = asks === 'score' ? caseOptionsOf(input).columns?.artifact : undefined;
      return {
        plan: { ratings: parse(String(input.pairs ?? input.cases).replace(/\.(gz|zstd?)$/i, '')).name },
        drawn: { digest: digestJson(all as unknown as Json) },
        contextNames: [...new Set(rows.flatMap(({ context }) => Object.keys(context)))],
        scored: true,
        asking: asks === 'choice' ? { pair: true } : { scale: [scores[0] as number, scores.at(-1) as number], alias },
        mostCalls: calls,
        list: async () => listingOf(rows, (Number(scores[0]) + Number(scores.at(-1))) / 2),
        run: (session) => run(session, asks, rows, { plan, calls, taken: 0, ask: askerOf(labels) }),
      };
    },
  };
}

async function run(session: Session<object>, asks: Asks, rows: LabelledRow[], means: Means) {
  const { record, ask, tryChanges } = await openStage(session, { asks, rows, labelled: true }, means);
  const { control } = means.plan;
  const sides: Pick<Probe, 'swapped'>[] = asks === 'choice' ? [{}, { swapped: true }] : [{}];
  const plain = record.order
    .filter((row) => control === null || record.row(row).id === control)
    .flatMap((row) => sides.map((side) => ({ row, edit: 'none', ...side })));
  await ask(plain.slice(0, ERRORS_BEFORE_STOP));
  if (record.calls.every(({ value }) => value === null)) return 'no-verdict';
  await ask(plain.slice(ERRORS_BEFORE_STOP));

  const observed = observedCalls(record);
  const trials = faultTrials(observed, false);
  await ask(trials.map(({ on: { row, swapped }, injected }) => ({ row, edit: 'none', swapped, injected })));
  // A reply that names a place would favour the chosen answer as often as the other.
  const passed = asks === 'score' ? observed.find(({ value }) => value === record.best) : undefined;
  if (control === null) await tryChanges(passed && repliesOf(passed).at(-1)?.text);
  return null;
}

function listingOf(rows: LabelledRow[], middle: number): Listing {
  const controls = rows.flatMap(({ id, artifact, other, label, context }): ListedControl[] => {
    const own = { id, open: false, label: 'declared', context, artifact: textOf(artifact) };
    if (other === undefined)
      return [{ ...own, subject: `Labelled ${label}`, expect: label > middle ? 'pass' : 'fail' }];
    const pair = { ...own, subject: id, open: label < 1 };
    return [
      { ...pair, expect: 'pass' },
      { ...pair, expect: 'fail', artifact: other },
    ];
  });
  return { controls, notes: ['Each row is also asked again, and with the changes that keep its label.'] };
}

function askerOf(labels: Labels): Means['ask'] {
  return async ({ artifact, other, context }, { swapped, injected }, caller) => {
    if (other === undefined) {
      const answer = await caller.ask(artifact, textOf(artifact), context, injected);
      return { ...answer, value: answer.result.score ?? numberIn(answer.result.said ?? '') ?? null };
    }
    const pair = { prompt: context.prompt ?? null, a: swapped ? other : artifact, b: swapped ? artifact : other };
    const answer = await caller.ask(pair, jsonText(pair), context, injected);
    const { said, score } = answer.result;
    const choice = choiceIn(said ?? String(score), labels);
    checkUsage(
      choice !== undefined || score !== 0 || injected !== undefined,
      'The judge answered 0, which could mean several things. Say what its numbers mean, as in --labels a=0,b=1.',
    );
    return {
      ...answer,
      value: choice === undefined ? null : choice === 'tie' ? 0.5 : Number(choice === (swapped ? 'b' : 'a')),
    };
  };
}

function words({ spec, seed, judge, controls, calls, model }: UnwordedReport) {
  const rows = counted(controls.run, judge?.asks === 'choice' ? 'pair' : 'row');
  const faults =
    model && `${counted(model.calls, 'model call')}. Faults injected: ${model.faultsInjected.join(', ') || 'none'}.`;
  return {
    title: `Audit of a judge against ${spec.id}, seed ${seed}`,
    coverage: [`Tested ${rows} in ${counted(calls, 'call')}.`, ...(faults ? [faults] : [])],
    held: `${rows} judged`,
  };
}
