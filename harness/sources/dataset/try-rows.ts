// Gives each chosen row its gold and its answers, and asks the grader.
import type { AuditPlan } from '../../audit/types.js';
import { MustfailError, messageOf } from '../../base/error.js';
import { groupBy } from '../../base/maps.js';
import { createRandom, type Random } from '../../base/random.js';
import { answersOf, type TemplatedAnswer } from './answers/index.js';
import type { AnswerKind, Material } from './answers/kind.js';
import type { Ask, Asker, GraderQuestion } from './asker.js';
import { type Chosen, type ChosenRows, otherRows } from './choose-rows.js';
import { writtenAt } from './golds.js';
import type { Inferred } from './infer.js';
import { earnsAsMuch, GOLD, isPaid, standingGold } from './marks.js';
import type { Row } from './rows.js';
import { fill, USUAL_TEMPLATES } from './templates.js';
import type { Call, DatasetPlan, RowRecord } from './types.js';
import { spellingsOf } from './values/index.js';

const ROWS_A_BLOCK = 256;
/** Wrong answers for a row that does not get them all, besides the kinds that were paid on another row. */
const WRONG_A_ROW = 3;
const MAX_KINDS_FOLLOWED = 5;
/** Rows on which the plainest wrong answers are also tried in every other template that the grader accepts. */
const ROWS_IN_OTHER_TEMPLATES = 8;
const PLAINEST = ['sign-flipped', 'point-moved', 'digit-added', 'other-gold', 'letter-word', 'non-answer'];

export interface Trial extends Pick<ChosenRows, 'deep' | 'rest'> {
  asker: Asker;
  inferred: Inferred;
  kinds: AnswerKind[];
  plan: AuditPlan & DatasetPlan;
  path: string[];
  /** Each call costs money. */
  paid: boolean;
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
  const { asker, inferred, kinds, plan, deep, paid } = trial;
  const claims = new Map(kinds.map(({ name, claim }) => [name, claim]));
  const keyOf = ({ kind, label = '' }: Pick<Call, 'kind' | 'label'>): string => `${kind} ${label}`;
  const lost = new Set<string>();
  const { bar, lengthCost } = inferred.marks;

  async function tryBlock(stage: 'deep' | 'broad', chosen: Chosen[], answersFor: AnswersFor, everyTemplate = false) {
    const { block, ask } = asker.openBlock(stage, inferred.binding);
    const visits = await scoreGolds(ask, chosen, trial);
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
    for (const { gold, material } of visits) {
      const wrong = (byRow.get(gold.row) ?? []).filter(({ kind }) => claims.get(kind) === 'wrong');
      material.refused = valuesOf(wrong.filter((call) => gold.score !== null && !isPaid(call, gold, lengthCost)));
    }
    const calls = [...first, ...(await askAll(true))];
    if (everyTemplate) await tryOtherTemplates(ask, visits, trial);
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
async function scoreGolds(ask: Ask, chosen: Chosen[], { inferred, plan, path, paid }: Trial): Promise<Visit[]> {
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
async function tryOtherTemplates(ask: Ask, visits: Visit[], { inferred, kinds }: Trial): Promise<void> {
  const pairs = visits
    .filter(
      ({ material: { gold }, template }) =>
        template === undefined && (gold.type === 'number' || gold.type === 'choice'),
    )
    .flatMap((visit) => inferred.alike.map(({ template, full }) => ({ ...visit, template, full })));
  const golds = await ask(
    pairs.map(({ record, material: { gold }, template }) => {
      return { record, kind: GOLD, label: 'alike', value: gold.text, completion: fill(template, gold.text), template };
    }),
  );
  const plainest = kinds.filter(({ name }) => PLAINEST.includes(name));
  const questions = pairs.flatMap(({ record, material, template, full }, index) => {
    const gold = golds[index];
    // `full` may have been earned by a shorter gold.
    if (!gold || !isPaid(gold, { score: full, completion: fill(template, '') }, inferred.marks.lengthCost)) return [];
    const answers = plainest.flatMap((kind) => made(kind, { ...material, template }).slice(0, 2));
    return answers.map((answer) => ({ ...answer, record, template }));
  });
  await ask(questions);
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
