// Says whether a real completion is right or wrong, and only where that is beyond doubt.
import { swapSeparators } from '../../base/numeral.js';
import { PLACE } from '../dataset/templates.js';
import { oppositeOf, readLetter } from '../dataset/values/choice.js';
import { differsFromGold } from '../dataset/values/index.js';
import { math, valuesIn } from '../dataset/values/math.js';
import { number, readNumber } from '../dataset/values/number.js';
import { saysNothing } from '../dataset/values/text.js';
import type { Gold } from '../dataset/values/types.js';

export type Standing = 'right' | 'wrong';

export interface Reading {
  standing: Standing;
  answer: string;
}

export interface Reader {
  read(completion: string, gold: Gold): Reading | undefined;
  /** The completion with another value wherever it marks this answer. */
  replace(completion: string, answer: string, value: string): string;
}

type Span = [start: number, end: number];

const BRACED = [1, 2, 3].reduce((inner) => String.raw`(?:[^{}]|\{${inner}\}){0,400}`, '[^{}]*');
const MARKERS = [
  new RegExp(String.raw`\\(?:boxed|fbox) ?\{(${BRACED})\}`, 'dg'),
  /<answer>((?:(?!<answer>).){0,400}?)<\/answer>/dgs,
  /####[ \t]*([^\n#<]+)/dg,
  /(?:\banswer(?: is)?\** ?:\**|\banswer is\b|^A:)\s{0,9}(\S[^\n<]*)/dgim,
];
const MAX_ANSWER = 400;
const MAX_TAIL = 200;
const SECOND_THOUGHT = /\d|\b(?:wait|actually|however|but|not?|or|instead|wrong|incorrect|mistake)\b/i;
/** With one of these, a number is not the value that it spells. */
const SCALES =
  /%|\b(?:(?:ten|hundred|thousand|[mbt]r?illion)(?:th)?|dozen|percent|half|third|quarter|squared|cubed|pi|and|or|k|m|is|was|below|minus|negative)s?\b/i;
/** A number that is written in another way than the gold may be it in cents, per cent or degrees. */
const UNSPOKEN = [100, 180 / Math.PI];
/** One with a unit may be the gold in any other. */
const CONVERSIONS = [7, 12, 24, 60, 1000, 3600, ...UNSPOKEN];
const ARITHMETIC = /^(?:\\[dt]?frac|\\sqrt|\\pi|\\cdot|\\times|[\d .+\-*/^(){}])+$/;

/** `templates` add their own markers to the usual ones. `golds` are those of the log's other problems, in lower case. */
export function createReader(templates: string[], golds: ReadonlySet<string>): Reader {
  const markers = [...MARKERS, ...templates.flatMap(markerOf)];

  /** Where the text marks an answer. A mark that holds another, as `Answer: \boxed{1}` does, gives way to it. */
  function spansIn(text: string): Span[] {
    const all = markers.flatMap((marker) => Array.from(text.matchAll(marker), (match) => match.indices?.[1] as Span));
    all.sort((a, b) => a[1] - b[1] || b[0] - a[0]);
    let end = 0;
    return all.filter((span) => {
      if (span[0] < end) return false;
      end = span[1];
      return true;
    });
  }

  return {
    read(completion, gold) {
      const text = completion.split(/<\/think(?:ing)?>/).at(-1) as string;
      if (/<think(?:ing)?>/.test(text)) return undefined;
      if (completion.trim() === '') return saysNothing(gold.text) ? undefined : { standing: 'wrong', answer: '' };
      const marked = spansIn(text);
      const spans: Span[] = marked.length > 0 ? marked : [[0, text.length]];
      const readings = spans.map(([start, end]) => {
        const answer = end - start > MAX_ANSWER ? '' : cleaned(text.slice(start, end));
        const standing = answer === '' ? undefined : standingOf(answer, gold, golds, marked.length > 0);
        return standing && { standing, answer };
      });
      const [last, tail] = [readings.at(-1), text.slice(spans.at(-1)?.[1]).replace(/<\/?[\w|]+>/g, '')];
      if (!last || tail.length > MAX_TAIL || SECOND_THOUGHT.test(tail)) return undefined;
      if (last.standing === 'wrong' && tail.split(/[^\p{L}\p{N}]+/u).includes(gold.text)) return undefined;
      return readings.every((other) => !other || other.standing === last.standing) ? last : undefined;
    },

    replace(completion, answer, value) {
      const spans = spansIn(completion);
      const whole = new RegExp(String.raw`(?<![\p{L}\p{N}])${escaped(answer)}(?![\p{L}\p{N}])`, 'gu');
      return spans.reduceRight(
        (text, [start, end]) =>
          text.slice(0, start) + text.slice(start, end).replace(whole, () => value) + text.slice(end),
        completion,
      );
    },
  };
}

function escaped(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
}

/** The words before a template's answer, unless the usual markers know them or they are too few to mark anything. */
function markerOf(template: string): RegExp[] {
  const [before = '', after = ''] = template.split(PLACE);
  const lead =
    before
      .trimEnd()
      .split('\n')
      .at(-1)
      ?.replace(/^.*(?=<)/, '') ?? '';
  const isKnown = MARKERS.some((marker) => template.replace(PLACE, '1').search(marker) >= 0);
  if (isKnown || lead.length < 2 || lead.endsWith('.') || /^<\//.test(lead)) return [];
  const end = escaped(after.trim().split('\n')[0] ?? '');
  return [
    new RegExp(
      String.raw`${escaped(lead)}\s{0,9}([^\n]{1,${MAX_ANSWER}}?)\s{0,9}${end.length > 2 ? end : `${end}$`}`,
      'dgm',
    ),
  ];
}

/** An answer without its Markdown and its LaTeX for type and spacing. */
function cleaned(written: string): string {
  return written
    .replace(/\\(?:text\w{0,2}|math(?:rm|bf))\{([^{}]*)\}/g, '$1')
    .replace(/\*\*(?!\d)|(?<![\w)])\*\*|`|\\[!,;]|\\left|\\right|\\[()[\]]/g, '')
    .replace(/\{,\}/g, ',')
    .replace(/\\([$% ])/g, '$1')
    .replaceAll('−', '-')
    .trim()
    .replace(/\.$/, '')
    .replace(/^\$([^$]+)\$$/, '$1')
    .trim();
}

function standingOf(answer: string, gold: Gold, golds: ReadonlySet<string>, isMarked: boolean): Standing | undefined {
  const plain = (text: string): string =>
    cleaned(text)
      .replace(/\\[dt]frac/g, '\\frac')
      .replace(/\s+/g, gold.type === 'math' ? '' : ' ');
  const fold = (text: string): string => (gold.type === 'math' ? plain(text) : plain(text).toLowerCase());
  const given = gold.decimalComma ? swapSeparators(answer) : answer;
  if ([gold.text, ...(gold.aliases ?? [])].some((right) => fold(right) === fold(given))) return 'right';
  if (gold.type === 'number' || gold.type === 'math') {
    const standings = [gold.text, ...(gold.aliases ?? [])].map((right) => byValue(cleaned(right), given));
    return standings.includes('right') ? 'right' : standings.includes(undefined) ? undefined : 'wrong';
  }
  if (gold.type === 'choice' && readLetter(gold.text)) {
    const [, letter] = /^\(?([A-Z])(?:\)?$|[).:] (?!.*\b[A-Z][).:]))/.exec(given) ?? [];
    if (letter === undefined) return undefined;
    if (!differsFromGold(gold, letter)) return 'right';
    // "A" also starts a sentence, as in "(B) A large city".
    const others = given.slice(2).match(/\b[B-Z]\b|\bA\b(?! [a-z])/g) ?? [];
    return others.every((other) => differsFromGold(gold, other)) ? 'wrong' : undefined;
  }
  // Other words may name the same thing, unless they are what another problem has for its gold.
  const isOther = golds.has(given.toLowerCase()) || oppositeOf(given) !== undefined;
  const isComparable = gold.type === 'json' ? isMarked : gold.type !== 'open' && isOther;
  return isComparable && differsFromGold(gold, given) ? 'wrong' : undefined;
}

function byValue(gold: string, answer: string): Standing | undefined {
  const [right, given] = [readNumber(gold), readNumber(answer)];
  const unitOf = (text: string): string => (/[^\d.]*$/.exec(text)?.[0] ?? '').trim();
  if (given && !right && SCALES.test(unitOf(answer))) return undefined;
  if (right && given) {
    const [unit, own] = [unitOf(answer), unitOf(gold)];
    const hasOtherUnit = unit !== '' && unit !== own;
    if (
      (hasOtherUnit && (own !== '' || SCALES.test(unit))) ||
      (unit === '' && SCALES.test(own) && !right.value.eq(given.value))
    )
      return undefined;
    if (right.value.eq(given.value)) return 'right';
    if (!number.differs(gold, answer)) return undefined;
  }
  const [a, b] = [magnitudeOf(gold), magnitudeOf(answer)];
  if (a === undefined || b === undefined) return undefined;
  const isSame = (one: number, other: number): boolean => Math.abs(one - other) <= 1e-12 * Math.abs(one);
  const isConverted = (by: number): boolean => isSame(a * by, b) || isSame(a, b * by);
  if (!(right && given) && isSame(a, b)) return 'right';
  const factors = given && unitOf(answer) !== '' ? CONVERSIONS : UNSPOKEN;
  if (formOf(answer) !== formOf(gold) && factors.some(isConverted)) return undefined;
  if (/^\d{1,3}\.\d{3}$/.test(answer) && isConverted(1000)) return undefined;
  // One may be the other, rounded.
  const rounds = (exact: number, to: number, places = 0): boolean => places > 0 && Math.abs(exact - to) < 10 ** -places;
  if (rounds(a, b, right?.value.eq(right.value.round()) ? 0 : given?.places) || rounds(b, a, right?.places))
    return undefined;
  return (right && given) || math.differs(String(a), String(b)) ? 'wrong' : undefined;
}

/** What is left of a value without its digits: its currency, its unit, or the shape of its formula. */
function formOf(text: string): string {
  return text.replace(/[-\d.,\s]/g, '');
}

function magnitudeOf(text: string): number | undefined {
  const values = readNumber(text)
    ? [readNumber(text)?.value.toNumber()]
    : ARITHMETIC.test(text) && !/\d +\d|^0\d/.test(text)
      ? valuesIn(text)
      : [];
  return values.length === 1 && Number.isFinite(values[0]) ? values[0] : undefined;
}
