// Reads the inputs of a program as if they were the arguments of a function, so that the same edits and traits apply.
import { itemsOf, type Value, wordOf } from '../values.js';

export interface Layout {
  inputs: Value[][];
  textOf(input: Value[]): string;
  /** Whether an input keeps the counts that its traits cannot see. */
  fits(input: Value[]): boolean;
}

const MAX_FIXED_LINES = 6;
const MAX_FIELDS = 5;

const list = (items: Value[]): Value => ({ type: 'list', items });
const spelt = (value?: Value): string =>
  value && 'number' in value ? String(value.number) : value && 'text' in value ? value.text : '';
const isAlike = (items: unknown[]): boolean => new Set(items).size === 1;

/** A line that always has the same few words gives an argument for each. Lines that vary in number are one list. */
export function layoutOf(texts: string[]): Layout {
  const all = texts.map((text) =>
    text
      .trim()
      .split(/\r?\n/)
      .map((line) => (line.match(/\S+/g) ?? []).map(wordOf)),
  );
  const lengths = all.map((lines) => lines.length);
  const hasRest = !isAlike(lengths) || (lengths[0] as number) > MAX_FIXED_LINES;
  const head = Array.from({ length: hasRest ? 1 : (lengths[0] as number) }, (_, place) => {
    const widths = all.map((lines) => lines[place]?.length ?? 0);
    return isAlike(widths) && (widths[0] as number) <= MAX_FIELDS ? (widths[0] as number) : undefined;
  });
  const inputs = all.map((lines) => [
    ...head.flatMap((fields, place) => (fields === undefined ? [list(lines[place] ?? [])] : (lines[place] ?? []))),
    ...(hasRest ? [list(lines.slice(1).map(list))] : []),
  ]);

  function linesOf(input: Value[]): Value[][] {
    const left = [...input];
    const first = head.map((fields) => (fields === undefined ? itemsOf(left.shift()) : left.splice(0, fields)));
    return [...first, ...itemsOf(left[0]).map(itemsOf)];
  }

  const [first = [], ...others] = all.map(countsIn);
  const always = first.filter((count) => others.every((each) => each.includes(count)));
  // Several cases in one input each have counts of their own, so then only the long lines may change, and only in place.
  const isRagged =
    hasRest && !isAlike(all.flatMap((lines) => lines.slice(1).map((line) => line.map(({ type }) => type).join())));
  const outlines = new Set(all.map(outlineOf));
  return {
    inputs,
    textOf: (input) =>
      linesOf(input)
        .map((line) => `${line.map(spelt).join(' ')}\n`)
        .join(''),
    fits(input) {
      const lines = linesOf(input);
      const counts = countsIn(lines);
      return always.every((count) => counts.includes(count)) && (!isRagged || outlines.has(outlineOf(lines)));
    },
  };
}

/** The numbers that tell how many words or characters the next line has, or how many lines follow. */
function countsIn(lines: Value[][]): string[] {
  return lines.flatMap((line, place) => {
    const next = lines[place + 1] ?? [];
    const sizes = Object.entries({
      words: next.length,
      characters: spelt(next[0]).length,
      lines: lines.length - place - 1,
    });
    return line.flatMap((word, at) =>
      sizes.flatMap(([what, size]) => (word.type === 'int' && word.number === size ? [`${place} ${at} ${what}`] : [])),
    );
  });
}

function outlineOf(lines: Value[][]): string {
  const kept = (word: Value, line: Value[]): string | number =>
    word.type === 'text' ? word.text.length : line.length <= 2 ? spelt(word) : '';
  return lines.map((line) => line.map((word) => kept(word, line)).join()).join('\n');
}
