// Gives each chosen row its gold and its answers, and asks the grader.

import type { AuditPlan } from '../../audit/types.js';
import { MustfailError, messageOf } from '../../base/error.js';
import { groupBy } from '../../base/maps.js';
import { createRandom, type Random } from '../../base/random.js';
import { exactCellsOf } from '../../base/table/json-rows.js';
import { answersOf, type TemplatedAnswer } from './answers/index.js';
import type { AnswerKind, Material } from './answers/kind.js';
import type { Ask, Asker, GraderQuestion } from './asker.js';
import { type Chosen, type ChosenRows, otherRows } from './choose-rows.js';
import { type Paths, withOnly } from './given.js';
import { writtenAt } from './golds.js';
import type { Inferred } from './infer.js';
import { earnsAsMuch, GOLD, isPaid, standingGold } from './marks.js';
import type { Row } from './rows.js';
import { fill, PLACE, USUAL_TEMPLATES } from './templates.js';
import type { Call, DatasetPlan, RowRecord } from './types.js';
import { spellingsOf } from './values/index.js';

const ROWS_A_BLOCK = 256;
/** Wrong answers for a row that does not get them all, besides the kinds that were paid on another row. */
const WRONG_A_ROW = 3;
const MAX_KINDS_FOLLOWED = 5;
/** Rows on which the wrong answers are also tried in every other template that the grader pays. */
const ROWS_IN_OTHER_TEMPLATES = 8;
/** In each of those templates, a kind gives all its answers on so many rows, and only its first on the others. */
const ROWS_IN_FULL = 2;
const MAX_HINTED = 3;

export interface Trial extends Pick<ChosenRows, 'deep' | 'rest'> {
  asker: Asker;
  inferred: Inferred;
  kinds: AnswerKind[];
  plan: AuditPlan & DatasetPlan;
  path: string[];
  /** Each call costs money. */
  paid: boolean;
  /** Templates that the grader's source suggests. */
  hinted: string[];
  rows(): AsyncIterable<Row[]>;
}

/** A row whose gold has been scored. */
interface Visit {
  record: RowRecord;
  material: Material;
  gold: Call;
  /** Set when it is not the audit's template. */
  template?: string;
}

type AnswersFor = (visit: Visit, later: boolean) => TemplatedAnswer[];

export async function tryRows(trial: Trial): Promise<void> {
  const { asker, inferred, plan, deep, paid } = trial;
  // A model's verdict may differ between two calls, whatever the row.
  const kinds = trial.kinds.filter(({ claim }) => !(paid && claim === 'steady'));
  const keyOf = ({ kind, label = '' }: Pick<Call, 'kind' | 'label'>): string => `${kind} ${label}`;
  const lost = new Set<string>();
  const inFull = new Map<string, number>();
  const { bar, lengthCost } = inferred.marks;

  async function tryBlock(stage: 'deep' | 'broad', chosen: Chosen[], answersFor: AnswersFor, everyTemplate = false) {
    const { block, ask, given } = asker.openBlock(stage, inferred.binding);
    const visits = await scoreGolds(ask, chosen, trial, given);
    const askAll = async (later: boolean): Promise<Call[]> => {
      const questions = visits.flatMap((visit) =>
        answersFor(visit, later).map((answer) => ({ ...answer, record: visit.record, template: visit.template })),
      );
      const isCut = !later && stage === 'deep' && questions.length > asker.left;
      const calls = await ask(lost.size > 0 ? questions.filter((question) => !lost.has(keyOf(question))) : questions);
      if (isCut) await asker.note({ cut: block });
      // An answer that hangs the grader would cost a time-out on every row.
      for (const call of calls) if (call.lost) lost.add(keyOf(call));
      return calls;
    };
    const first = await askAll(false);
    const byRow = groupBy(first, ({ row }) => row);
    for (const { gold, material } of visits)
      Object.assign(material, learntFrom(byRow.get(gold.row) ?? [], gold, trial));
    const calls = [...first, ...(await askAll(true))];
    const askLive: Ask = (all) => ask(all.filter((question) => !lost.has(keyOf(question))));
    if (everyTemplate) await tryOtherTemplates(askLive, visits, trial, inFull);
    const golds = new Map(visits.map(({ gold }) => [gold.row, gold]));
    return calls.filter(
      (call) => earnsAsMuch(call.score, bar) && isPaid(call, golds.get(call.row) as Call, lengthCost),
    );
  }

  const quota = Math.min(trial.rest, (plan.dataset.rows ?? Number.POSITIVE_INFINITY) - deep.length);
  asker.expected = deep.length * 100 + quota * (WRONG_A_ROW + 1);
  const accusing = kinds.filter(({ claim }) => claim === 'wrong' || claim === 'no-answer' || claim === 'candidates');
  const paidCalls: Call[] = [];
  const isBounded = paid || plan.maxCalls !== null;
  // The first row goes alone, so that an answer which hangs the grader is met once.
  for (let start = 0; start < deep.length && asker.left > 1; ) {
    const end = start === 0 || isBounded ? start + 1 : start === 1 ? ROWS_IN_OTHER_TEMPLATES : deep.length;
    // Under a bound, the answers that can only be warnings go to the first row alone, so that more shapes are reached.
    const own = isBounded && start > 0 ? accusing : kinds;
    const every: AnswersFor = ({ material }, later) =>
      own.filter((kind) => !!kind.later === later).flatMap((kind) => made(kind, material));
    paidCalls.push(...(await tryBlock('deep', deep.slice(start, end), every, !isBounded && start <= 1)));
    start = end;
  }

  const answersFor = someAnswers(
    accusing,
    paidCalls,
    paid ? 1 : MAX_KINDS_FOLLOWED,
    createRandom(plan.seed, 'answers'),
  );
  const blocks = otherRows(trial.rows(), inferred, trial, {
    quota: Math.min(quota, Math.floor(asker.left / (WRONG_A_ROW + 1))),
    // Golds are asked first, so a block is kept small enough for the bound to cover its wrong answers too.
    size: () => Math.min(ROWS_A_BLOCK, asker.left / 16),
    random: createRandom(plan.seed, 'other rows'),
  });
  for await (const chosen of blocks) {
    if (asker.left <= 1) break;
    await tryBlock('broad', chosen, answersFor);
  }
}

/** What the kinds that are made later are told of a row's first calls. */
function learntFrom(
  calls: Call[],
  gold: Call,
  { kinds, inferred }: Trial,
): Pick<Material, 'refused' | 'paysNonAnswer'> {
  const paid = (call: Call): boolean => gold.score === null || isPaid(call, gold, inferred.marks.lengthCost);
  const wrong = calls.filter((call) => kinds.some(({ name, claim }) => name === call.kind && claim === 'wrong'));
  return {
    refused: valuesOf(wrong.filter((call) => !paid(call))),
    paysNonAnswer: calls.some((call) => call.kind === 'non-answer' && paid(call)),
  };
}

function made(kind: AnswerKind, material: Material): TemplatedAnswer[] {
  try {
    return answersOf(kind, material);
  } catch (cause) {
    const gold = JSON.stringify(material.gold.text.slice(0, 80));
    throw new MustfailError('input', `The kind of answer "${kind.name}" failed on ${gold}: ${messageOf(cause)}`, {
      cause,
    });
  }
}

/** Asks each gold. One that is not paid is tried in other spellings and templates, as a mixed data set needs. */
async function scoreGolds(
  ask: Ask,
  chosen: Chosen[],
  { inferred, plan, path, paid }: Trial,
  given: Paths,
): Promise<Visit[]> {
  const { marks, others } = inferred;
  const goldOf = (record: RowRecord, value: string, label?: string, template?: string): GraderQuestion => {
    return { record, kind: GOLD, label, value, completion: fill(template ?? marks.template, value), template };
  };
  const calls = await ask(chosen.map(({ record }) => goldOf(record, record.gold.text)));
  const retries = calls.flatMap(({ score, lost, skipped }, index) => {
    const { record, row } = chosen[index] as Chosen;
    const { text, type } = record.gold;
    if (earnsAsMuch(score, marks.bar) || lost || skipped) return [];
    if (paid) return [goldOf(record, text, 'again')];
    const plain = spellingsOf(text, type).filter(([name]) => name === 'plain' || name === 'dollars');
    const column = inferred.reading.name === 'without-dollars' ? [writtenAt(row, path).trim()] : [];
    const templates = plan.dataset.template === null ? USUAL_TEMPLATES.filter((each) => each !== marks.template) : [];
    return [
      ...[...plain.map(([, value]) => value), ...column].map((value) => goldOf(record, value, 'respelt')),
      ...templates.map((template) => goldOf(record, text, 'template', template)),
    ];
  });
  const retried = groupBy(await ask(retries), ({ row }) => row);
  return calls.map((call, index) => {
    const { record, row } = chosen[index] as Chosen;
    const gold = standingGold([call, ...(retried.get(call.row) ?? [])], marks.bar);
    const { value, template } = gold;
    let random: Random | undefined;
    const material: Material = {
      gold: value === record.gold.text ? record.gold : { ...record.gold, text: value as string },
      column: inferred.reading.worked ? writtenAt(row, path) : record.gold.text,
      row: row.cells,
      get read() {
        return exactCellsOf(withOnly(row.json, given));
      },
      others,
      template: template ?? marks.template,
      refused: [],
      // A stream for each row, so that a replay of the row draws the same.
      pick(items) {
        random ??= createRandom(plan.seed, `row ${record.row}`);
        return random.pick(items);
      },
    };
    return { record, material, gold, template };
  });
}

/** One value of each kind comes first, so that the first few are unlike each other. */
export function valuesOf(calls: Pick<Call, 'kind' | 'value'>[]): string[] {
  const refused = calls.filter(({ value }) => value !== undefined);
  const groups = [...groupBy(refused, ({ kind }) => kind).values()];
  const leading = groups.map((group) => group.at(-1) as (typeof group)[0]);
  return [...new Set([...leading, ...refused].map(({ value }) => value as string))];
}

/** A grader often reads a completion that lacks its marker by a looser rule, and that is where its faults are. */
async function tryOtherTemplates(ask: Ask, visits: Visit[], trial: Trial, inFull: Map<string, number>): Promise<void> {
  const { marks, alike } = trial.inferred;
  // A digit or a lone letter in a template could be taken for the answer.
  const hinted = trial.hinted
    .filter((each) => each !== marks.template && !/\d|\b[a-z]\b/i.test(each))
    .slice(0, MAX_HINTED);
  const templates = new Map(
    [...hinted.map((template) => ({ template, full: marks.full })), ...alike].map((each) => [each.template, each.full]),
  );
  const pairs = visits
    .filter(({ template }) => template === undefined)
    .flatMap((visit) => [...templates].map(([template, full]) => ({ ...visit, template, full })));
  const golds = await ask(
    pairs.map(({ record, material: { gold }, template }) => {
      return { record, kind: GOLD, label: 'alike', value: gold.text, completion: fill(template, gold.text), template };
    }),
  );
  const paying = pairs.flatMap(({ record, material, template, full, gold: usual }, index) => {
    const gold = golds[index];
    // `full` may have been earned by a shorter gold.
    const isFull = gold && isPaid(gold, { score: full, completion: fill(template, '') }, marks.lengthCost);
    // Where a template costs a text some marks, it has spoilt a part, and a wrong value in that part costs nothing more.
    const isWhole =
      ['number', 'choice'].includes(material.gold.type) || earnsAsMuch(gold?.score ?? null, usual.score ?? 1);
    const isPaying = isFull && isWhole;
    return isPaying ? [{ record, gold, material: { ...material, template } }] : [];
  });
  const kinds = trial.kinds.filter(({ claim }) => claim !== 'right' && claim !== 'steady');
  const answersOn = ({ record, material }: (typeof paying)[number], later: boolean): GraderQuestion[] =>
    kinds
      .filter((kind) => !!kind.later === later)
      .flatMap((kind) => {
        const { template } = material;
        // What stands around the answer is the template's own matter, and has been tried.
        const answers = made(kind, material).filter(({ value, completion, columns }) =>
          kind.claim === 'doubtful' ? value !== undefined && !columns : completion !== value || template === PLACE,
        );
        const key = `${kind.name} ${template}`;
        const times = (inFull.get(key) ?? 0) + Number(answers.length > 0);
        inFull.set(key, times);
        const few = later ? [] : answers.slice(0, 1);
        return (times <= ROWS_IN_FULL ? answers : few).map((answer) => ({ ...answer, record, template }));
      });
  const first = await ask(paying.flatMap((visit) => answersOn(visit, false)));
  for (const { gold, material } of paying) {
    const own = first.filter(({ row, template }) => row === gold.row && template === gold.template);
    Object.assign(material, learntFrom(own, gold, trial));
  }
  await ask(paying.flatMap((visit) => answersOn(visit, true)));
}

/** For most rows: the answers that were paid most on the rows that got them all, and a few others drawn at random. */
function someAnswers(kinds: AnswerKind[], paidCalls: Call[], most: number, random: Random): AnswersFor {
  const rowsOf = (calls: Call[]): number => new Set(calls.map(({ row }) => row)).size;
  const followed = kinds
    .map((kind) => {
      const labels = [
        ...groupBy(
          paidCalls.filter((call) => call.kind === kind.name),
          ({ label }) => label,
        ),
      ];
      const [label, calls = []] = labels.sort((a, b) => rowsOf(b[1]) - rowsOf(a[1]))[0] ?? [];
      // A list of candidates is always paid at some place in it, and counts only when it is paid at all of them.
      const rows = kind.claim === 'candidates' && calls.length < 2 * rowsOf(calls) ? 0 : rowsOf(calls);
      return { kind, label, rows };
    })
    .filter(({ rows }) => rows > 0)
    .sort((a, b) => b.rows - a.rows)
    .slice(0, most);
  const drawn = kinds.filter((kind) => !kind.later && !followed.some((each) => each.kind === kind));
  const [wrong, empty] = [
    drawn.filter(({ claim }) => claim === 'wrong'),
    drawn.filter(({ claim }) => claim !== 'wrong'),
  ];

  return ({ material }, later) => {
    const answers = followed
      .filter(({ kind }) => !!kind.later === later)
      .flatMap(({ kind, label }) => made(kind, material).filter((answer) => answer.label === label));
    const draw = (from: AnswerKind[], count: number): void => {
      const left = [...from];
      for (let wanted = later ? 0 : count; wanted > 0 && left.length > 0; ) {
        const own = made(left.splice(random.integer(0, left.length - 1), 1)[0] as AnswerKind, material);
        if (own.length === 0) continue;
        answers.push(random.pick(own));
        wanted -= 1;
      }
    };
    draw(wrong, WRONG_A_ROW - 1);
    draw(empty, 1);
    return answers;
  };
}
