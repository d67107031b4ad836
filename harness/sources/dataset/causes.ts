// Finds the likely causes of what a grader pays and refuses. Of two that fit as well, the earlier is given.
import { agreed, bySigns, type Cause, Inquiry, type Prediction, type Signs } from '../../audit/causes/inquiry.js';
import { accuses, type JudgedCall, type JudgedRow } from './judge.js';
import { earnsAsMuch, type Marks } from './marks.js';
import { PLACE } from './templates.js';
import { VALUE_TYPES } from './values/index.js';
import { asWritten, readNumber } from './values/number.js';
import type { Gold } from './values/types.js';

interface Asked {
  /**
   * A kind of answer, `junk` for letters that mean nothing, `gold fails` for a gold that was not paid, or `beats gold`
   * for the wrong answers on such a row.
   */
  kind: string;
  gold: Gold;
  /** What stood in the answer's place. */
  given?: string;
  /** It is one value, and not a list of them or a non-answer, which a grader may refuse before it compares. */
  isValue?: boolean;
  /** A grader may read an answer that lacks its usual marker by another rule. */
  inOtherTemplate?: boolean;
  /** The row's other calls in the same template. */
  beside: JudgedCall[];
}

/** A wrong way to compare, which predicts the score of every answer. */
interface Comparison {
  text: string;
  /** The types of gold that it can be applied to. By default all. */
  of?: Gold['type'][];
  /** It gives several answers where graders that compare so differ among themselves. */
  same(given: string, gold: string): boolean | boolean[];
  /** The golds that it may fail to match with themselves. */
  loses?: RegExp;
}

function readingBoth(read: (text: string) => string | undefined): Comparison['same'] {
  const unpadded = (text: string): string | undefined => read(text)?.replace(/^(-?)0+(?=\d)/, '$1');
  return (given, gold) => Boolean(read(given)) && [read(given) === read(gold), unpadded(given) === unpadded(gold)];
}

/** With its sign or without. */
function runOfDigits(place: number): Comparison['same'] {
  const ways = [/\d+/g, /-?\d+/g].map((run) => readingBoth((text) => text.match(run)?.at(place)));
  return (given, gold) => ways.flatMap((same) => same(given, gold));
}

/** The sign of the difference, or NaN if either is no number. */
function order(given: string, gold: string): number {
  const right = readNumber(gold)?.value;
  return (right && readNumber(given)?.value.cmp(right)) ?? Number.NaN;
}

const COMPARISONS: Record<string, Comparison> = {
  'drops-sign': {
    text: 'It drops the minus sign when it reads or cleans the answer.',
    of: ['number', 'math'],
    same: readingBoth((text) => text.replaceAll('-', '')),
    loses: /-/,
  },
  'drops-point': {
    text: 'It drops the decimal point when it cleans the answer.',
    of: ['number'],
    same: (given, gold) =>
      [/[^-\d]/g, /[.,$]/g].flatMap((dropped) => readingBoth((text) => text.replace(dropped, ''))(given, gold)),
    loses: /\./,
  },
  'digits-only': {
    text: 'It keeps only the digits, and so loses the sign and the point.',
    of: ['number'],
    same: readingBoth((text) => text.replace(/\D/g, '')),
    loses: /\D/,
  },
  'last-digits': {
    text: 'It reads only the last run of digits, and so loses all before a point or a comma.',
    of: ['number'],
    same: runOfDigits(-1),
    loses: /\D/,
  },
  'first-digits': {
    text: 'It reads only the whole number at the start, and so loses all after a point.',
    of: ['number'],
    same: runOfDigits(0),
    loses: /\D/,
  },
  'gold-in-answer': {
    text: 'It looks for the gold anywhere in the answer. Take one answer out, and compare the whole of it.',
    same: (given, gold) => given.includes(gold),
  },
  'gold-as-word': {
    text: 'It looks for the gold among the words or numbers of the answer, where a sign, a point or a comma starts another.',
    same: (given, gold) =>
      ` ${given.replace(/\W/g, ' ')} `.includes(` ${gold.replace(/\W/g, ' ')} `) && given.includes(gold),
    of: ['number'],
    loses: /^-/,
  },
  'answer-ends-with-gold': {
    text: 'It asks only whether the answer ends with the gold.',
    same: (given, gold) => given.endsWith(gold),
  },
  'answer-starts-with-gold': {
    text: 'It asks only whether the answer starts with the gold.',
    same: (given, gold) => given.startsWith(gold),
  },
  'answer-in-gold': {
    text: 'It looks for the answer inside the gold, and does not compare the whole of them.',
    same: (given, gold) => gold.includes(given),
  },
  'either-inside': {
    text: 'It asks whether the answer or the gold contains the other.',
    same: (given, gold) => gold.includes(given) || given.includes(gold),
  },
  'smaller-passes': {
    text: 'It pays any smaller number, as when the difference is compared without its absolute value.',
    of: ['number'],
    same: (given, gold) => order(given, gold) < 0,
  },
  'larger-passes': {
    text: 'It pays any larger number, as when the difference is compared without its absolute value.',
    of: ['number'],
    same: (given, gold) => order(given, gold) > 0,
  },
};

const BY_CHANCE = ['other-gold', 'wrong-respelt'];

const GUESSES: Record<string, Signs> = {
  'gold-unread': {
    text: 'It cannot read golds of this shape, or the data set is wrong there. Nothing that was tried on these rows earned full marks.',
    often: ['gold fails'],
    never: ['beats gold'],
  },
  'gold-lost': {
    text: 'On such rows a wrong answer earned full marks. It loses the gold as it cleans it, or compares with something else.',
    often: ['beats gold'],
    also: ['gold fails'],
  },
  'nothing-matches': {
    text: 'What it cannot read, or cleans to nothing, is taken for a match or for a default. If it reads numbers, mind that no comparison with nan is true, and that inf is within any share of itself.',
    often: ['non-answer', 'junk'],
    never: ['half-changed'],
  },
  'unread-matches': {
    text: 'What it cannot read is taken for a match. If it reads numbers, mind that no comparison with nan is true.',
    always: ['junk'],
    also: ['non-answer', 'letter-word', 'candidates', 'wrong-respelt', 'digits-as-fraction', 'field-nan'],
  },
  'nan-matches': {
    text: 'It refuses a number only if the difference is too large, and no comparison with NaN is true.',
    often: ['field-nan'],
    never: ['field-changed'],
  },
  'joins-digits': {
    text: 'It joins the digits on both sides of a fraction bar, or drops the marks between them.',
    often: ['digits-as-fraction'],
    never: ['junk'],
  },
  'ignores-order': {
    text: 'It compares the parts without their order, as a set or after sorting.',
    often: ['wrong-order', 'date-swapped', 'numbers-swapped', 'values-swapped'],
    also: ['echo', ...BY_CHANCE],
  },
  'drops-marks': {
    text: 'It drops marks when it cleans the answer, as [^\\w\\s] does, and this script writes its vowels as marks.',
    often: ['vowels-dropped'],
    also: BY_CHANCE,
    never: ['half-changed'],
  },
  'drops-brackets': { text: 'It drops the brackets before it compares.', often: ['end-opened'] },
  'unchanged-passes': {
    text: 'It cannot tell the answer from what the model was given. Refuse an answer that changes nothing.',
    often: ['echo'],
  },
  'by-position': {
    text: 'Not every item of the lists counts, as when results are kept by a name that occurs twice.',
    often: ['lists-reordered'],
  },
  'no-word-edge': { text: 'Its pattern needs a word edge after the letter.', often: ['letter-word'] },
  'any-candidate': {
    text: 'It asks whether the gold occurs in the completion. Take one answer out, and compare that.',
    often: ['candidates'],
    also: ['wrong-respelt'],
  },
  'zero-is-absent': { text: 'It takes zero for a missing value.', always: ['zero'], also: BY_CHANCE },
  'searches-working': {
    text: 'It looks for the answer anywhere in the gold column.',
    often: ['working'],
    also: [...BY_CHANCE, 'digit-dropped', 'zero', 'near-miss', 'non-answer', 'sign-flipped'],
  },
  'drops-unit': { text: 'It reads the number and drops the unit.', often: ['unit-changed'], also: BY_CHANCE },
  'given-parts': {
    text: 'It checks the items or fields that were given, but not that all are there.',
    often: ['item-missing', 'field-missing'],
    also: ['non-answer', ...BY_CHANCE],
    never: ['item-changed', 'field-changed'],
  },
  'allows-more': {
    text: "It checks that the gold's items are there, but not what else is.",
    often: ['item-added', 'argument-added'],
    also: ['candidates', ...BY_CHANCE],
    never: ['item-changed', 'field-changed'],
  },
  'some-values': {
    text: 'It compares only a part of the answer.',
    often: ['item-changed', 'field-changed', 'number-changed', 'half-changed'],
    also: [
      'item-missing',
      'item-added',
      'field-missing',
      'field-nan',
      'argument-added',
      'date-swapped',
      'numbers-swapped',
      'values-swapped',
      'vowels-dropped',
      'wrong-order',
      'echo',
      'unit-changed',
      ...BY_CHANCE,
    ],
  },
  'form-only': {
    text: "It checks the answer's form, but not that it answers this row. If the task has many right answers, give --answer open.",
    often: ['other-gold', 'open gold'],
    never: ['item-changed', 'field-changed', 'number-changed', 'half-changed', 'near-miss'],
  },
};

const NEAR = ['tolerance', 'near-miss'];

/** A tolerance pays every number between the gold and one that it pays. */
function byTolerance({ kind, gold, given = '', isValue, beside }: Asked): Prediction {
  const right = isValue && gold.type === 'number' ? readNumber(gold.text)?.value : undefined;
  const missOf = (text = ''): number => (right && readNumber(text)?.value.minus(right).toNumber()) ?? Number.NaN;
  const miss = missOf(given);
  if (!right || Number.isNaN(miss)) return undefined;
  if (beside.some((other) => other.paid && NEAR.includes(other.kind) && missOf(other.value) / miss > 1)) return 'wrong';
  if (NEAR.includes(kind)) return 'likely';
  return Math.abs(miss) <= Math.max(1, Math.abs(right.toNumber()) / 4) ? 'possible' : undefined;
}

/** Where even an unrelated answer is paid, so is any other of the gold's type. */
function byRow({ kind, gold, given = '', isValue, beside }: Asked): Prediction {
  if (kind === 'gold fails' || kind === 'beats gold') return undefined;
  if (beside.some((other) => other.kind === 'unrelated' && other.paid))
    return isValue && VALUE_TYPES[gold.type].fits(given) ? 'wrong' : 'possible';
  return beside.every(({ claim, paid }) => paid || claim !== 'wrong') ? 'possible' : undefined;
}

function byComparison({ of, same, loses }: Comparison, { kind, gold, given, isValue }: Asked): Prediction {
  if (of?.includes(gold.type) === false) return undefined;
  if (kind === 'gold fails') return loses?.test(gold.text) ? 'possible' : undefined;
  if (given === undefined) return undefined;
  // The grader may or may not clean both sides first.
  const cleaned = (text: string): string => text.toLowerCase().replace(/[,$]/g, '');
  const prediction = agreed([same(given, gold.text), same(cleaned(given), cleaned(gold.text))].flat());
  // A list that is cut short is inside the gold's text, also for a grader that compares item by item.
  if (prediction && (!isValue || kind === 'item-missing')) return 'possible';
  // It may also compare numbers, to which a zero after the decimals makes no difference.
  const asNumber = kind === 'wrong-respelt' && same(cleaned(given).replace(/\.?0$/, ''), cleaned(gold.text));
  return prediction ?? ([asNumber].flat().includes(true) ? 'possible' : undefined);
}

const PREDICTORS: [id: string, text: string, predict: Cause<Asked>['predict']][] = [
  ...Object.entries(COMPARISONS).map(([id, comparison]): (typeof PREDICTORS)[number] => [
    id,
    comparison.text,
    (asked) => byComparison(comparison, asked),
  ]),
  ['tolerance', 'Its tolerance is wide or absolute, or it rounds the number or cuts its fraction off.', byTolerance],
  ...Object.entries(GUESSES).map(([id, signs]): (typeof PREDICTORS)[number] => [
    id,
    signs.text,
    ({ kind, gold }) =>
      // Every option has the right form.
      id === 'form-only' && kind === 'other-gold' && gold.type === 'choice'
        ? 'wrong'
        : bySigns(signs, kind, kind === 'unrelated' && !id.startsWith('gold-')),
  ]),
  ['rows-unchecked', 'On these rows it does not compare the answer with the gold.', byRow],
];

export function causeText(id: string | undefined): string | undefined {
  return PREDICTORS.find(([known]) => known === id)?.[1];
}

/** Whether a cause would have a grader pay what was `given`, or, with nothing given, refuse the gold itself. */
export function explains(cause: string, gold: Gold, given?: string): boolean {
  const asked = { kind: given === undefined ? 'gold fails' : 'given', gold, given, beside: [] };
  return Object.hasOwn(COMPARISONS, cause) && byComparison(COMPARISONS[cause] as Comparison, asked) !== undefined;
}

/** Follows an audit row by row. Its subjects are the names of the tallies. */
export class GraderInquiry {
  private readonly inquiry = new Inquiry<Asked, string>(
    PREDICTORS.flatMap(([id, , predict]) =>
      [false, true].map((other) => ({
        id,
        predict: (asked: Asked) => (Boolean(asked.inOtherTemplate) === other ? predict(asked) : undefined),
      })),
    ),
  );

  /** `against` gives the tally of each call that counts against the grader. */
  add({ record: { gold }, standing, calls }: JudgedRow, marks: Marks, against: Map<JudgedCall, string>): void {
    const scored = calls.filter(
      ({ score, claim }) => score !== null && claim !== 'right' && claim !== 'doubtful' && claim !== 'steady',
    );
    for (const call of calls.filter((each) => each.claim === 'steady' && against.has(each)))
      this.inquiry.add({ kind: call.kind, gold, beside: scored }, true, against.get(call));
    if (standing === 'fails') {
      this.inquiry.add({ kind: 'gold fails', gold, beside: scored }, true, 'gold fails');
      const isBeaten = scored.some(({ claim, score }) => accuses(claim) && earnsAsMuch(score, marks.full ?? marks.bar));
      this.inquiry.add({ kind: 'beats gold', gold, beside: scored }, isBeaten, 'beats gold');
    }
    if (standing !== 'paid' && standing !== 'short') return;
    const templateOf = ({ template = marks.template }: JudgedCall): string => template;
    const besides = new Map<string, JudgedCall[]>();
    for (const call of scored) {
      const template = templateOf(call);
      const beside = besides.get(template) ?? scored.filter((other) => templateOf(other) === template);
      besides.set(template, beside);
      const isValue = call.claim === 'wrong' || call.claim === 'near';
      const inOtherTemplate = template !== marks.template;
      const kind = call.kind === 'non-answer' && call.label === 'zqxv' ? 'junk' : call.kind;
      const asked = { kind, gold, given: givenIn(call, template, gold), isValue, inOtherTemplate, beside };
      this.inquiry.add(asked, call.paid, against.get(call));
    }
  }

  causes(): Map<string, string> {
    return this.inquiry.causes();
  }
}

/** The answer as it was spelt, in the notation of the gold's `text`. */
function givenIn({ kind, value, completion }: JudgedCall, template: string, gold: Gold): string {
  if (value !== undefined && kind !== 'wrong-respelt') return value;
  const [before = '', after = ''] = template.split(PLACE);
  const isFilled = completion.startsWith(before) && completion.endsWith(after);
  return asWritten(gold, isFilled ? completion.slice(before.length, completion.length - after.length) : completion);
}
