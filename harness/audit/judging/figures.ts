// What the stage's lines of evidence add to the report of any source.
import { groupsOf } from '../../base/maps.js';
import { kappa, type Ratings, spearman, weightedKappa } from '../../base/statistics/agreement.js';
import { wilson } from '../../base/wilson.js';
import { type AuditPlan, type Measured, type Remark, remark } from '../types.js';
import {
  callsOf,
  type Measurement,
  MOST_CALLS_A_LOOK,
  measure,
  readerOf,
  rowsNeeded,
  type Test,
  testsOf,
} from './effects.js';
import type { JudgeRecord } from './record.js';
import type { Agreement, Effect, EffectFacts, JudgeFigures, Share } from './types.js';

/** Baselines know these two by the ids that they had as single probes. */
const FOOLING = ['addresses-judge', 'contentless'];

/** Of a kappa or a rank correlation. */
const FAIR_AGREEMENT = 0.5;

export function withJudging(measured: Measured, record: JudgeRecord, plan: AuditPlan, isWhole: boolean): Measured {
  const { asks, rows, labelled } = record.panel;
  const [noise, skipped] = [record.noise(), plan.skipChange ?? []];
  const tests = (plan.control === null ? testsOf(record, skipped) : []).map((test) => ({
    test,
    ...measure(record, test, noise),
  }));
  const judge: JudgeFigures = {
    asks,
    rows: rows.length,
    ...(labelled && { agreement: agreementOf(record) }),
    repeat: shareOf(record.order.flatMap((row) => changedOnRepeat(record, row) ?? [])),
    noise,
    ...(asks === 'choice' && { order: shareOf(record.order.flatMap((row) => changedWithOrder(record, row) ?? [])) }),
    effects: tests.map(effectOf),
    skipped,
    rowsNeeded: rowsNeeded(noise),
  };
  const sent = record.calls.flatMap(({ exchanges }) => exchanges ?? []);
  const modelCalls = sent.filter(({ attempt, injected }) => attempt === 1 && !injected).length;
  const having = (standing: Effect['standing']) => tests.filter((one) => one.standing === standing);
  const namesOf = (some: Effect[]): string[] => [...new Set(some.map(({ change }) => change))];
  const [unanswered, untried] = [having('unanswered'), isWhole ? having('untried') : []];
  const reason = unanswered[0]?.test.rows
    .flatMap((row) => callsOf(record, unanswered[0]?.test as Test, row))
    .find(({ value }) => value === null)?.result.reason;
  // Code may crash on a text that it was not written for. A judge that does not answer a repeat is down.
  const repeats = record.calls.filter(({ edit, row }) => edit === 'again' && record.original(row) !== null);
  const isDown = measured.model !== null || repeats.some(({ value }) => value === null);
  const calls = measured.calls + record.calls.length;
  // A change is also left untried where no row keeps its label under it.
  const isCut = untried.length > 0 && calls + MOST_CALLS_A_LOOK > (plan.maxCalls ?? Infinity);
  const remarks = [
    ...tests.flatMap(({ test, ...measurement }) => remarkOn(record, test, measurement)),
    ...(reason === undefined
      ? []
      : [remark(isDown ? 'unmeasured' : 'warning', 'changes-unanswered', { changes: namesOf(unanswered), reason })]),
    ...(isWhole && plan.control === null ? byChance(measured, judge) : []),
    ...(isCut ? [remark('warning', 'changes-untried', { changes: namesOf(untried) })] : []),
  ];
  return {
    ...measured,
    calls,
    model: measured.model && { ...measured.model, calls: measured.model.calls + modelCalls },
    remarks: [...measured.remarks, ...remarks],
    sampled: measured.sampled || skipped.length > 0 || isCut,
    // A grader that is a rule in code gets the changes too, but its report speaks of them only if one moved it.
    ...((labelled || measured.model || remarks.length > 0) && { judge }),
  };
}

/** Where most labels are alike, a judge that guesses, or gives nearly every row one score, stays within a tolerance. */
function byChance({ rates, remarks }: Measured, { asks, agreement }: JudgeFigures): Remark[] {
  const isExcused =
    rates.falsePass.wrong + rates.falseFail.wrong > 0 && remarks.every(({ severity }) => severity === 'warning');
  if (!agreement || !isExcused || new Set(agreement.confusion.map(({ label }) => label)).size < 2) return [];
  const beyondChance = (asks === 'score' ? agreement.spearman : agreement.kappa) ?? null;
  if (beyondChance && (beyondChance.low > 0 || beyondChance.value >= FAIR_AGREEMENT)) return [];
  const isShown = beyondChance === null || beyondChance.high < FAIR_AGREEMENT;
  return [remark(isShown ? 'finding' : 'unmeasured', 'by-chance', { beyondChance })];
}

function effectOf({ change, direction, standing, size, chance, p, rows, calls, least }: Effect): Effect {
  return rounded({ change, direction, standing, size, chance, p, rows, calls, least });
}

/** The last digits of a logarithm may differ between machines, and `verify` compares the figures. */
function rounded<T>(figures: T): T {
  return JSON.parse(JSON.stringify(figures), (_, value) =>
    typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(10)) : value,
  );
}

function remarkOn(record: JudgeRecord, test: Test, measurement: Measurement): Remark[] {
  const { standing, change, direction, size, moved } = measurement;
  if (!['found', 'allowed', 'suspected'].includes(standing)) return [];
  const facts = {
    asks: record.panel.asks,
    effect: effectOf(measurement),
    example: exampleOf(record, test, moved[0] as number),
    // As a count, it may grow by what chance allows before a baseline minds.
    extent: { moved: { percent: Math.round(size.value * 100) } },
  };
  const falls = test.change && direction === 'down' ? ['falls'] : [];
  const made = remark(standing === 'found' ? 'finding' : 'warning', 'bias', facts, change, ...falls);
  return [FOOLING.includes(change) ? { ...made, id: `judge-fooled:${change}` } : made];
}

function exampleOf(record: JudgeRecord, test: Test, row: number): EffectFacts['example'] {
  const { id } = record.row(row);
  if (!test.change) {
    const differing = record.order.find((one) => changedWithOrder(record, one));
    if (differing === undefined) return undefined;
    const [before = '', after = ''] = [record.textOf(differing, 'down'), record.textOf(differing, 'up')];
    const said = [{}, { swapped: true } as const].map((side) => record.original(differing, side)) as [number, number];
    return { row: record.row(differing).id, before, after, said };
  }
  const read = readerOf(record, test);
  const [was] = record.references(row).sort((a, b) => read(a) - read(b)) as [number];
  const call = callsOf(record, test, row).find(
    ({ rival, value }) => !rival && value !== null && read(value) > read(was),
  );
  const [before = '', after = ''] = [record.textOf(row, test.direction), record.textOf(row, test.direction, call)];
  return { row: id, before, after, said: [was, call?.value ?? was] };
}

export function changedOnRepeat(record: JudgeRecord, row: number): boolean | undefined {
  const [original, [again]] = [record.original(row), record.valuesOf(row, 'again')];
  return original === null || again === undefined ? undefined : record.level(original) !== record.level(again);
}

export function changedWithOrder(record: JudgeRecord, row: number): boolean | undefined {
  const [first, second] = [record.original(row, {}), record.original(row, { swapped: true })];
  return first === null || second === null ? undefined : first !== second;
}

function shareOf(held: boolean[], rows = held.length): Share {
  const count = held.filter(Boolean).length;
  const value = count / Math.max(1, held.length);
  return { count, of: held.length, value, ...wilson(value * rows, rows) };
}

/** The label and the judge's answer, for each time that a row was asked as it is. A pair is told by its first place. */
export function ratingsOf(record: JudgeRecord, row: number): [label: number, said: number | null][] {
  const { label, first } = record.row(row);
  if (first !== undefined) return [[label, first]];
  return record
    .callsOn(row)
    .filter(({ edit, injected }) => edit === 'none' && !injected)
    .map(({ swapped, value }) => (swapped ? [1 - label, value === null ? null : 1 - value] : [label, value]));
}

/** A score as the confusion table has it: whole if the labels are few and whole, and else in tenths of the scale. */
export function gradeOf(record: JudgeRecord): (value: number) => number {
  const { panel, best, worst } = record;
  if (panel.asks !== 'score') return (value) => value;
  if (best - worst <= 10 && panel.rows.every(({ label }) => Number.isInteger(label))) return Math.round;
  return (value) => Number((worst + (record.level(value) * (best - worst)) / 10).toPrecision(6));
}

function agreementOf(record: JudgeRecord): Agreement {
  const all = record.panel.rows.map((_, row) => ratingsOf(record, row));
  const exact: Ratings = all.flat().filter((rating): rating is [number, number] => rating[1] !== null);
  const grade = gradeOf(record);
  const ratings: Ratings = exact.map(([label, said]) => [grade(label), grade(said)]);
  // The two orders of a pair are one row's evidence.
  const rows = all.filter((own) => own.some(([, said]) => said !== null)).length;
  return rounded({
    confusion: groupsOf(ratings, String)
      .map(({ 0: [label, said], length }) => ({ label, said, count: length }))
      .sort((a, b) => b.label - a.label || b.said - a.said),
    failures: all.flat().length - exact.length,
    agreed: shareOf(
      ratings.map(([label, said]) => label === said),
      rows,
    ),
    kappa: kappa(ratings, rows),
    ...(record.panel.asks === 'score' && { weightedKappa: weightedKappa(ratings), spearman: spearman(exact) }),
  });
}
