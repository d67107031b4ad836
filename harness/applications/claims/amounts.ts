import { type Readings, readingsOf } from '../../base/numeral.js';

/** A number as people write it, such as `-$1.25M`. */
export interface Amount {
  text: string;
  index: number;
  /** Without its sign and scale, such as `1.25`. */
  numeral: string;
  /** With sign and scale. Brackets are not applied, because in prose they may be mere brackets. */
  readings: Readings;
  bracketed: boolean;
  /** `%`, or a currency's sign or code. */
  mark: string | undefined;
  scale: string | undefined;
}

const POWERS: Record<string, number> = {
  ...{ hundred: 2, thousand: 3, lakh: 5, million: 6, crore: 7, billion: 9, trillion: 12 },
  ...{ k: 3, m: 6, mm: 6, mn: 6, mln: 6, mil: 6, mio: 6, b: 9, bn: 9, bln: 9, t: 12, tn: 12 },
};

const END = String.raw`(?![\p{L}\p{N}])`;
const CURRENCY = String.raw`(?:US)?\p{Sc}|USD|EUR|GBP`;
const MINUS = '[-−–]';
const AMOUNT = new RegExp(
  [
    String.raw`(?<![\p{L}\p{N}_]|\d[.,]|[%)](?=${MINUS}))`,
    String.raw`(?:(?<outer>${CURRENCY})\s*(?=\())?(?<open>\(\s*)?`,
    String.raw`(?<minus>${MINUS}|minus\s|negative\s)?\+?(?:(?<before>${CURRENCY})\s*)?(?<inner>${MINUS})?`,
    String.raw`(?<numeral>(?:\d+|\.\d+)(?:[.,]\d+|[\s'’]\d{3}(?!\d))*)(?:e(?<exponent>[-+]?\d{1,2})${END})?`,
    String.raw`(?:[\s-]?(?<scale>${Object.keys(POWERS).join('|')})${END})?`,
    String.raw`(?:\s?(?<after>%|(?:per\s?cent|${CURRENCY})${END}))?(?<close>\s*\))?`,
  ].join(''),
  'giu',
);

/** A hyphen after a letter or a digit is no sign, and digits after a letter are no number. */
export function amountsIn(text: string): Amount[] {
  return [...text.matchAll(AMOUNT)].map(({ 0: written, index, groups = {} }) => {
    const { outer, open, minus, before, inner, numeral = '', exponent = 0, scale, after, close } = groups;
    const factor = `${minus || inner ? '-' : ''}1e${Number(exponent) + (POWERS[scale?.toLowerCase() ?? ''] ?? 0)}`;
    const { point, comma } = readingsOf(numeral);
    return {
      text: written,
      index,
      numeral,
      readings: { point: point?.times(factor), comma: comma?.times(factor) },
      bracketed: Boolean(open && close && !minus && !inner),
      mark: (outer ?? before ?? after)?.replace(/^per.*/is, '%'),
      scale,
    };
  });
}

/** The amount that a cell or a field is as a whole. Here brackets are an accountant's, and make it negative. */
export function wholeAmount(text: string): Amount | undefined {
  const trimmed = text.trim();
  const [amount] = trimmed.length <= 100 ? amountsIn(trimmed) : [];
  if (amount?.text !== trimmed || (/[()]/.test(trimmed) && !amount.bracketed)) return undefined;
  return amount.bracketed ? negated(amount) : amount;
}

export function negated(amount: Amount): Amount {
  const { point, comma } = amount.readings;
  return { ...amount, readings: { point: point?.neg(), comma: comma?.neg() } };
}

/** Without a currency, `5m` may be five metres or five minutes. */
export function hasDoubtfulScale({ scale = '', mark }: Amount): boolean {
  return mark === undefined && /^(m|mm|mil|b|t|T)$/.test(scale);
}
