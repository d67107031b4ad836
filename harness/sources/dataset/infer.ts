// Finds, by trying them, how the grader is called, how its golds are read, and the template in which it pays.
import { jsonText } from '../../base/exact-json.js';
import type { Random } from '../../base/random.js';
import { exactCellsOf } from '../../base/table/json-rows.js';
import { withPart } from '../../controls/parts.js';
import type { Binding } from '../../verifiers/python/binding.js';
import { answersOf } from './answers/index.js';
import type { Material } from './answers/kind.js';
import { otherGold } from './answers/other-gold.js';
import { unrelated } from './answers/unrelated.js';
import type { Asker, GraderQuestion } from './asker.js';
import type { GoldReading } from './golds.js';
import { isOrderFree, isOrderTheTask } from './inputs.js';
import { betterFirst, earnsAsMuch, GOLD, type Marks, marksOf, PADDED, PADDING_CHARS, pays } from './marks.js';
import type { Row } from './rows.js';
import { fill, furtherTemplates, REASONING, reasoned, USUAL_TEMPLATES } from './templates.js';
import type { Call, RowRecord } from './types.js';
import { inferType, typeOfGold } from './values/index.js';
import { holdsList } from './values/list.js';
import type { AnswerType } from './values/types.js';

/** One odd gold must not decide, and a grader may fail many of its golds. */
const SENTENCE_WORDS = 4;
const ROWS_NEEDED = 2;
const MAX_ROWS = 8;
const JUNK = 'zqxv';

export interface Choices {
  bindings: (Binding | null)[];
  /** Further ways to call the grader, for when it tells right from wrong under none of the `bindings`. */
  guesses: Binding[];
  readings: GoldReading[];
  sample: Row[];
  type: AnswerType | null;
  template: string | null;
  /** Templates to try before the usual ones, which win where they serve as well. */
  preferred?: string[];
  /** Text that may show the template: a prompt, and the grader's source. */
  hints(): string;
  /** Each call costs money, or there are few to spend. */
  frugal: boolean;
  random: Random;
}

export interface Inferred {
  block: number;
  binding: Binding | null;
  reading: GoldReading;
  type: AnswerType;
  marks: Marks;
  /** The other templates that earned the golds more than wrong answers, and more than half of full marks. */
  alike: Marks[];
  /** The sample's golds, the commonest first. */
  others: string[];
  templatesTried: number;
  /** The rows on which the gold earned more than a wrong answer. */
  telling: RowRecord[];
}

export function recordOf(row: Row, reading: GoldReading, usual: AnswerType): RowRecord | undefined {
  const [text, ...aliases] = reading.read(row);
  if (text === undefined) return undefined;
  const { decimalComma, ordered, unordered, calls } = reading;
  const type = typeOfGold(text, usual);
  const gold = {
    text,
    type,
    ...(aliases.length > 0 && { aliases }),
    ...(decimalComma && { decimalComma }),
    ...(ordered && type === usual && { ordered }),
    ...(unordered && type === usual && { unordered }),
    ...(calls && { calls }),
  };
  return { row: row.row, json: row.json, gold };
}

/** Gives the best that was tried, which may pay nothing, or `undefined` if the bound on calls allowed no trial. */
export async function infer(asker: Asker, choices: Choices): Promise<Inferred | undefined> {
  const { bindings, guesses, readings } = choices;
  let best: Omit<Inferred, 'templatesTried'> | undefined;
  const tried = new Set<string>();
  search: for (const templates of tiersOf(choices)) {
    for (const [place, binding] of [...bindings, ...guesses].entries()) {
      const isGuess = place >= bindings.length;
      if (isGuess && best && separates(best.marks)) break;
      for (const reading of readings) {
        const trial = await tryTemplates(asker, choices, binding, reading, templates);
        if (trial === undefined) continue;
        for (const each of trial.templates) tried.add(each);
        const { marks } = trial.inferred;
        // A grader that is called in the wrong way may pay everything, as when it compares two missing fields.
        if (isGuess && !separates(marks) && (best?.marks.full !== null || marks.full === null)) continue;
        if (best === undefined || (isGuess && separates(marks)) || betterFirst(marks, best.marks) < 0)
          best = trial.inferred;
        if (trial.decisive) break search;
      }
    }
  }
  return best && { ...best, reading: withOrder(best.reading, choices.sample, best.type), templatesTried: tried.size };
}

export function withOrder(reading: GoldReading, sample: Row[], type: AnswerType): GoldReading {
  const rows = ['list', 'text', 'json'].includes(type) ? sample : [];
  const golds = rows.flatMap((row) => {
    const [gold] = reading.read(row);
    return gold === undefined || (type === 'json' && !holdsList(gold)) ? [] : { gold, row: row.cells };
  });
  if (type !== 'text' && isOrderFree(golds)) return { ...reading, unordered: true };
  return isOrderTheTask(golds) ? { ...reading, ordered: true } : reading;
}

/**
 * Whether a gold that is a sentence is still paid once the gold column holds junk, as under a grader that goes by the
 * row's rules. Then the task has many right answers.
 */
export async function goesByRules(asker: Asker, { binding, marks, telling: [record] }: Inferred, path: string[]) {
  if (record === undefined) return false;
  const { type, text } = record.gold;
  const json = jsonText(withPart(exactCellsOf(record.json), path, JUNK));
  // The grader may read a short gold from another column.
  const isSentence =
    text.split(' ').length >= SENTENCE_WORDS && !json.toLowerCase().includes(jsonText(text).slice(1, -1).toLowerCase());
  if (type !== 'open' && !(type === 'text' && isSentence)) return false;
  const changed = { ...record, json, gold: { ...record.gold, text: JUNK } };
  const completion = fill(marks.template, record.gold.text);
  const [call] = await asker.openBlock('infer', binding).ask([{ record: changed, kind: GOLD, completion }]);
  return earnsAsMuch(call?.score ?? null, marks.full ?? 1);
}

function* tiersOf({ template, preferred = [], hints, frugal }: Choices): Generator<string[]> {
  if (template !== null) return yield [template];
  const usual = [...new Set([...preferred, ...USUAL_TEMPLATES])];
  yield* frugal ? [usual.slice(0, 1), usual.slice(1)] : [usual];
  yield furtherTemplates(hints());
}

export function separates({ compares, wins, rows }: Marks): boolean {
  return compares && wins >= rows / 2;
}

async function tryTemplates(
  asker: Asker,
  choices: Choices,
  binding: Binding | null,
  reading: GoldReading,
  templates: string[],
) {
  const golds = choices.sample.flatMap((row) => reading.read(row).slice(0, 1));
  if (golds.length === 0) return undefined;
  const type = choices.type ?? reading.type ?? inferType(golds);
  const others = commonestFirst(golds);
  const records = tellingRows(choices, reading, type).slice(0, choices.frugal ? ROWS_NEEDED + 1 : MAX_ROWS);
  const { block, ask } = asker.openBlock('infer', binding);
  const calls: Call[] = [];
  for (const [index, record] of records.entries()) {
    const material = {
      gold: record.gold,
      column: '',
      row: {},
      read: {},
      others,
      refused: [],
      pick: choices.random.pick,
    };
    for (const [place, template] of templates.entries()) {
      const made = await ask(questionsOf(record, { ...material, template }));
      calls.push(...made);
      // Every further call would take the whole time-out, or a new process.
      const isLost = index === 0 && place === 0 && made.length > 0 && made.every(({ lost }) => lost);
      if (isLost) asker.left = 0;
    }
    const [marks] = marksOf(calls);
    const needed = asker.left < calls.length * 8 ? 1 : ROWS_NEEDED;
    if (marks && marks.wins >= needed && pays(marks)) break;
    if (index >= ROWS_NEEDED && binding !== choices.bindings[0] && calls.every(({ score }) => score === null)) break;
  }
  if (!choices.frugal) calls.push(...(await ask(paddedGolds(calls, records))));
  const [marks, ...rest] = marksOf(calls);
  if (marks === undefined) return undefined;
  const alike = rest.filter(
    (other) => other.compares && (earnsAsMuch(other.mean, marks.mean) || other.mean > Math.abs(marks.mean) / 2),
  );
  const paysAll = templates.length > 1 && [marks, ...rest].every((each) => each.wins === 0 && pays(each));
  return {
    inferred: {
      block,
      binding,
      reading,
      type,
      marks,
      alike,
      others,
      telling: records.filter((record) => isTelling(record, calls, marks)),
    },
    templates: [marks, ...rest].map(({ template }) => template),
    // It may pay everything only in this reading, as one that looks for `yes` does when the gold is `false`.
    decisive:
      (paysAll && choices.frugal && choices.guesses.length === 0) ||
      (earnsAsMuch(marks.full, 1) && marks.wins >= marks.rows / 2),
  };
}

function isTelling({ row }: RowRecord, calls: Call[], { template }: Marks): boolean {
  return marksOf(calls.filter((call) => call.row === row && call.template === template))[0]?.wins === 1;
}

/** The gold, a wrong value and a non-answer. The last tells a grader that reads nothing from one that checks too little. */
function questionsOf(record: RowRecord, material: Material): GraderQuestion[] {
  const { template, gold } = material;
  const wrong = [unrelated, otherGold].flatMap((kind) => answersOf(kind, material)).find(({ value }) => value !== JUNK);
  return [
    { kind: GOLD, value: gold.text, completion: fill(template, gold.text) },
    ...(wrong ? [wrong] : []),
    { kind: 'non-answer', value: JUNK, completion: fill(template, JUNK) },
  ].map((answer) => ({ ...answer, record, template }));
}

/** The best-paid gold with prose and with spaces added, which shows what length costs. */
function paddedGolds(calls: Call[], records: RowRecord[]): GraderQuestion[] {
  const [marks] = marksOf(calls);
  if (!marks?.compares) return [];
  const { template, full } = marks;
  const gold = calls.find((call) => call.kind === GOLD && call.template === template && call.score === full) as Call;
  const record = records.find(({ row }) => row === gold.row) as RowRecord;
  // As much text again costs a similarity score far more than any penalty for length would.
  const length = Math.max(PADDING_CHARS, record.gold.text.length * 2);
  const prose = Array(Math.ceil(length / REASONING.length))
    .fill(REASONING)
    .join(' ');
  const completions = [reasoned(template, prose, record.gold.text), gold.completion + ' '.repeat(length)];
  return completions.map((completion) => ({ record, kind: PADDED, completion, template }));
}

/** Rows with different golds. Those with several items come first, since only they tell a list from its aliases. */
function tellingRows({ sample, random, readings }: Choices, reading: GoldReading, type: AnswerType): RowRecord[] {
  const aliases = readings.find(({ name }) => name === 'aliases');
  const isSingle = (row: Row): number => Number((aliases?.read(row).length ?? 0) < 2);
  const rows = random.shuffle(sample).sort((a, b) => isSingle(a) - isSingle(b));
  const seen = new Set<string>();
  return rows
    .flatMap((row) => recordOf(row, reading, type) ?? [])
    .filter(({ gold }) => !seen.has(gold.text) && seen.add(gold.text));
}

export function commonestFirst(golds: string[]): string[] {
  const counts = new Map<string, number>();
  for (const gold of golds) counts.set(gold, (counts.get(gold) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([gold]) => gold);
}
