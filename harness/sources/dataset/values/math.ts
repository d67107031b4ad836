// Estimates the values in a mathematical answer, so that 0.5 is never called a wrong answer for \frac{1}{2}.
import { MATERIAL } from './number.js';
import type { ValueType } from './types.js';

const MAX_LENGTH = 1000;
const ANY_CONSTANT = /\+\s*[Cc]\s*\$?$/;
const TOKEN = /\\[a-zA-Z]+|[a-zA-Z]+|\d+(?:\.\d+)?|\.\d+|\S/g;
const CLOSING: Record<string, string> = { '(': ')', '{': '}', '[': ']' };
const SEPARATORS = /^(?:l[et]q?|g[et]q?|neq?|in|cup|cap|to|or|and|if|for|mid|approx|equiv|infty|[lc]?dots)$/;

const FUNCTIONS = new Map<string, (x: number) => number>(
  Object.entries({ sqrt: Math.sqrt, sin: Math.sin, cos: Math.cos, tan: Math.tan, exp: Math.exp, ln: Math.log }),
).set('log', Math.log);

/** Words, units and spacing, which hold no value. */
export const WITHOUT_VALUE =
  /\\(?:text\w*|mathrm|mbox|mathbb|begin|end)\s*\{[^{}]*\}(?:\^\{?-?\d\}?)?|\^\s*\{?\\circ\}?|_\s*(?:\{[^{}]*\}|\w)|\\(?:left|right|displaystyle|q?quad|[,;! ])|\$/g;

/** The value of each expression in the text. A variable stands for a fixed number that no answer is likely to hold. */
export function valuesIn(text: string, shift = 0): number[] {
  const tokens =
    text
      .replace(/(?<=\d)(?:\{,\}|,\\!|,)(?=\d{3}(?!\d))/g, '')
      .replace(WITHOUT_VALUE, ' ')
      .replace(/\\[dtc]?frac\s*(\d)\s*(\d)/g, '\\frac{$1}{$2}')
      .replace(/(?<![\d.^])(\d+)\s*(\\[dt]?frac\{\d+\}\{\d+\})/g, '($1+$2)')
      .replaceAll('**', '^')
      .match(TOKEN) ?? [];
  let at = 0;
  const next = (): string => (tokens[at] ?? '').replace(/^\\(?=.)/, '');
  const take = (...names: string[]): boolean => names.includes(next()) && ++at > 0;

  function sum(): number | undefined {
    let total = product();
    for (let sign = next(); total !== undefined && take('+', '-', 'pm'); sign = next()) {
      total += (sign === '-' ? -1 : 1) * (product() ?? 0);
    }
    return total;
  }

  function product(): number | undefined {
    let total = signed();
    while (total !== undefined) {
      if (take('/', 'div')) total /= signed() ?? 1;
      else if (take('*', 'cdot', 'times')) total *= signed() ?? 1;
      else {
        const factor = power();
        if (factor === undefined) break;
        total *= factor;
      }
    }
    return total;
  }

  function signed(): number | undefined {
    const sign = next() === '-' ? -1 : 1;
    take('-', '+', 'pm');
    const value = power();
    return value === undefined ? undefined : sign * value;
  }

  function power(): number | undefined {
    let base = atom();
    if (base !== undefined && take('!')) base = factorial(base);
    return base !== undefined && take('^') ? base ** (signed() ?? 1) : base;
  }

  function atom(): number | undefined {
    const [token, start] = [next(), at];
    const isCommand = tokens[at++] !== token;
    if (/^\.?\d/.test(token)) return Number(token);
    if (Object.hasOwn(CLOSING, token)) {
      const inner = sum();
      if (inner !== undefined && take(CLOSING[token] as string)) return inner;
    } else if (/^[dtc]?frac$/.test(token)) return (atom() ?? Number.NaN) / (atom() ?? Number.NaN);
    else if (token === 'sqrt' && next() === '[') {
      const degree = atom() ?? 2;
      return (atom() ?? Number.NaN) ** (1 / degree);
    } else if (FUNCTIONS.has(token)) return FUNCTIONS.get(token)?.(atom() ?? Number.NaN);
    else if (token === 'pi' || token === 'π') return Math.PI;
    else if (/^[a-z]+$/i.test(token) && !SEPARATORS.test(token) && token !== 'pm') {
      if (isCommand || token.length <= 2)
        return [...token].reduce((total, letter) => total * standIn(letter, shift), 1);
    }
    at = start;
    return undefined;
  }

  const values: number[] = [];
  while (at < tokens.length) {
    const start = at;
    const value = sum();
    const isBareName = at === start + 1 && /^[a-z]+$/i.test(tokens[start] as string);
    if (value !== undefined && Number.isFinite(value) && !isBareName) values.push(value);
    if (value === undefined) at = start + 1;
  }
  return values;
}

/** How far each value moves with its variables. Two integrals that differ by a constant move alike. */
function changesIn(text: string): number[] {
  const [before, after] = [0, 0.25].map((shift) => valuesIn(text.replace(ANY_CONSTANT, ''), shift));
  return (before ?? []).map((value, place) => (after?.[place] ?? value) - value);
}

function standIn(letter: string, shift: number): number {
  return letter === 'e' ? Math.E : 1.1 + shift + ((letter.charCodeAt(0) * 0.618034) % 1);
}

function factorial(n: number): number {
  if (n > 170) return Number.POSITIVE_INFINITY;
  return n > 1 ? n * factorial(n - 1) : 1;
}

export function looksLikeLatex(text: string): boolean {
  return /\\[a-zA-Z]{2}|[\^_]\{|^\$.+\$\.?$/.test(text);
}

/** Such as `3/4`, `2x + 1` and `y = sin(x)`: an operator, and no word that is not a function's name. */
export function looksLikeFormula(text: string): boolean {
  const bare = text.replace(/(?<![a-z])[a-z]{2,}(?=\()|\bpi\b/gi, 'f');
  return (
    /^[\w\s+\-*/^().,=<>]+$/.test(bare) &&
    !/^n\/a$|[a-z]{3}|\d-\d+-\d|\d\/\d+\/\d/i.test(bare) &&
    /\S ?[+*/^=]|\S - /.test(bare)
  );
}

export const math: ValueType = {
  proved: false,
  fits: (text) => text.length <= MAX_LENGTH,

  shapeOf(text) {
    const traits: [string, RegExp][] = [
      ['words', /\\text|(?<![\\a-z])[a-z]{4}/],
      ['equation', /=/],
      ['several parts', /,/],
      ['root', /sqrt/],
      ['power', /\^|\*\*/],
      ['fraction', /frac|\//],
    ];
    const trait = traits.find(([, pattern]) => pattern.test(text))?.[0] ?? 'expression';
    return text.startsWith('-') ? `negative ${trait}` : trait;
  },

  /** Each must hold a value that the other lacks, so that `x = 2` does not differ from `2`. */
  differs(gold, value) {
    if (value.length > MAX_LENGTH) return false;
    const [right, other] = [gold, value].map(ANY_CONSTANT.test(gold) ? changesIn : (text) => valuesIn(text)) as [
      number[],
      number[],
    ];
    if (right.length === 0) return /^[1-9]\d{3,}$/.test(value) && !gold.includes(value);
    const both = gold + value;
    const scales = [1, ...(both.includes('%') ? [100] : []), ...(/\\circ|°|degree/.test(both) ? [180 / Math.PI] : [])];
    const close = (a: number, b: number): boolean => Math.abs(a - b) <= MATERIAL * Math.max(Math.abs(a), Math.abs(b));
    const alike = (a: number, b: number): boolean => scales.some((by) => close(a * by, b) || close(a, b * by));
    const lacks = (all: number[], some: number[]): boolean => some.some((a) => !all.some((b) => alike(a, b)));
    return lacks(right, other) && lacks(other, right);
  },

  spellings: (text) => ({
    dollars: text.includes('$') ? undefined : `$${text}$`,
    dfrac: text.replaceAll('\\frac', '\\dfrac'),
    slash: text.replace(/^(-?)\\d?frac\{(\d+)\}\{(\d+)\}$/, '$1$2/$3'),
  }),
};

const HALF_OPEN = /^((?:\\left)?)(?:\[([^()[\],]+,[^()[\],]+)\)|\(([^()[\],]+,[^()[\],]+)\])$/;

/** The open interval with the ends of a half-open one. Any other pair of brackets may hold a list or a point. */
export function withEndOpened(text: string): string | undefined {
  const [, left, ...inside] = HALF_OPEN.exec(text) ?? [];
  return left === undefined ? undefined : `${left}(${inside.join('')})`;
}
