import type Big from 'big.js';
import { rememberingLast } from '../../../base/maps.js';
import { EXPONENT, mayBeList, NUMERAL, numberOf, placesOf, spell, swapSeparators } from '../../../base/numeral.js';
import type { Gold, ValueType } from './types.js';

/** A value within this share of the gold may be meant to pass, so it only measures the grader's tolerance. */
export const MATERIAL = 0.01;

/** Without one of these words, a number is another number. */
export const SCALES: string[] = ['thousand', 'million', 'billion', 'trillion'];

const MAX_DIGITS = 300;
const UNIT = ' ?[%°€]| ?°[CF]|(?: [a-z/]{2,}){1,2}| (?:[mgshLJNWVAK]|[kmMG][A-Z][a-z]?|Hz|Pa)';
/** A leading zero marks a code, such as `007`, which is text. So is `4e512`, which no double holds. */
const NUMBER = new RegExp(String.raw`^([-+]?)([$€£¥]?)(-?)(?!0\d)(${NUMERAL})((?!.[-+]?\d{3})${EXPONENT})?(${UNIT})?$`);

export interface WrittenNumber {
  value: Big;
  /** The digits after its point. */
  places: number;
  /** Another value, with this one's currency and unit. */
  write(value: Big, places?: number): string;
}

/** A gold is read once for each answer that is made from it, so the last reading is kept. */
export const readNumber: (text: string) => WrittenNumber | undefined = rememberingLast(parseNumber);

function parseNumber(text: string): WrittenNumber | undefined {
  const [, sign, currency = '', innerSign, digits, exponent = '', unit = ''] = NUMBER.exec(text) ?? [];
  if (!digits || (sign && innerSign) || (!currency && mayBeList(digits))) return undefined;
  if (digits.split('.').some((part) => part.length > MAX_DIGITS)) return undefined;
  const value = numberOf(`${sign || innerSign}${digits}${exponent}`);
  const places = exponent ? placesOf(value) : (digits.split('.')[1]?.length ?? 0);
  return {
    value,
    places,
    write: (other, least = places) => `${currency}${spell(other, least)}${unit}`,
  };
}

/**
 * A gold's number as it is written, and without its separators and its final zeros. So `1,800.0` gets every answer that
 * `1800` does, and also those that look like itself.
 */
export function formsOf({ text, type }: Gold): WrittenNumber[] {
  const own = type === 'number' ? readNumber(text) : undefined;
  if (!own) return [];
  const places = placesOf(own.value);
  const shortest: WrittenNumber = { ...own, places, write: (other, least = places) => own.write(other, least) };
  const grouped: WrittenNumber = {
    ...own,
    write: (other, least) => own.write(other, least).replace(/\d+/, (whole) => BigInt(whole).toLocaleString('en-US')),
  };
  return [...(text.includes(',') ? [grouped] : []), own, ...(places < own.places ? [shortest] : [])];
}

/** The kind of answer that a wrong number would be, had it been made from the gold on purpose. */
export function resemblanceOf(gold: string, value: string): string | undefined {
  const [right, other] = [gold, value].map((text) => readNumber(text)?.value);
  if (right === undefined || other === undefined) return undefined;
  if (right.neg().eq(other)) return 'sign-flipped';
  if (other.abs().toFixed().includes(right.abs().toFixed())) return 'digit-added';
  if (right.c.join() === other.c.join()) return 'point-moved';
  return right.abs().toFixed().includes(other.abs().toFixed()) ? 'digit-dropped' : undefined;
}

/** A gold, or a value that was made from it, in the notation of its data set. */
export function asWritten(gold: Gold, value: string = gold.text): string {
  return gold.decimalComma ? swapSeparators(value) : value;
}

export const number: ValueType = {
  proved: true,
  fits: (text) => readNumber(text) !== undefined,

  shapeOf(text) {
    const { value, places } = readNumber(text) as WrittenNumber;
    if (value.eq(0)) return 'zero';
    const sizes = [
      [15, 'huge'],
      [6, 'millions'],
      [3, 'thousands'],
      [1, 'tens'],
      [0, 'units'],
      [-3, 'below one'],
    ] as const;
    const traits = [
      value.lt(0) && 'negative',
      places > 0 && 'decimal',
      places === 0 && text.endsWith('0') && 'round',
      /[^-\d.]/.test(text) && 'formatted',
      sizes.find(([exponent]) => value.e >= exponent)?.[1] ?? 'tiny',
    ];
    return traits.filter(Boolean).join(' ');
  },

  differs(gold, value) {
    const [right, other] = [readNumber(gold)?.value, parseNumber(value)?.value];
    if (right === undefined || other === undefined) return false;
    return other.minus(right).abs().gt(right.abs().times(MATERIAL));
  },

  spellings(text) {
    if (SCALES.some((scale) => text.includes(scale))) return {};
    const { value, places } = readNumber(text) as WrittenNumber;
    const plain = value.toFixed(places);
    const large = value.e >= 3;
    return {
      plain,
      thousands: large ? spell(value, places, true) : undefined,
      'trailing-zero': spell(value, places + 1),
      'thousands-and-zero': large ? spell(value, places + 1, true) : undefined,
      dollar: `$${plain}`,
    };
  },
};
