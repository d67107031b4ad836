// Finds the right answer in a row's gold column.

import { findNodeAtLocation, type Node } from 'jsonc-parser';
import { isObject, type Json, tryParse } from '../../base/json.js';
import { swapSeparators } from '../../base/numeral.js';
import { treeOf } from '../../base/table/json-rows.js';
import { allowedBy, byFunction, byName, isKey, type Write } from '../../verifiers/conventions/bfcl.js';
import { areCalls } from '../../verifiers/conventions/tool-call-blocks.js';
import { cellAt, isBlank, type Row } from './rows.js';
import { readLetter } from './values/choice.js';
import { number } from './values/number.js';
import type { AnswerType, Gold } from './values/types.js';

const MAX_UNMARKED_LENGTH = 40;
const MAX_OPTIONS = 26;
const ALIAS_KEYS = ['text', 'aliases', 'target', 'targets', 'answers', 'answer', 'value'];
const OPTION_COLUMNS = ['choices', 'options'];

/** One way to turn a gold column into what a model would write. The grader's scores decide among those that apply. */
export interface GoldReading {
  name: string;
  /** The row's right answers, or none if it has no gold. */
  read(row: Row): string[];
  /** The type that the reading implies. */
  type?: AnswerType;
  worked?: boolean;
  decimalComma?: true;
  ordered?: true;
  unordered?: true;
  calls?: Gold['calls'];
}

/** With `anyOf`, the grader's framework takes an array for several right answers. */
export function readingsOf(sample: Row[], path: string[], type: AnswerType | null, anyOf = false): GoldReading[] {
  const cells = sample.map((row) => cellAt(row.cells, path));
  const most = (holds: (cell: Json) => unknown): boolean => cells.filter(holds).length >= cells.length / 2;
  const written = (row: Row): string => writtenAt(row, path).trim();
  const reading = (name: string, read: (row: Row) => string | string[] | undefined, rest = {}): GoldReading => ({
    name,
    read: (row) => (isBlank(cellAt(row.cells, path)) ? [] : [read(row) ?? []].flat().filter((text) => text !== '')),
    ...rest,
  });
  const asWritten = reading('as-written', written);
  /** A grader may clean `$1,200` or `(b)` in its gold, and expect a model to write `1200` or `B`. */
  const plainly = ({ read, worked }: GoldReading): GoldReading[] => {
    const plain = (row: Row): string[] => read(row).map(plainForm);
    const differing = sample.filter((row) => plain(row)[0] !== read(row)[0]);
    return differing.length >= sample.length / 2 ? [reading('plain', plain, { worked })] : [];
  };

  const parsed = (cell: Json): Json | undefined => (typeof cell === 'string' ? tryParse(cell) : cell);
  const blocks = most((cell) => areCalls(parsed(cell)))
    ? [reading('tool-call-blocks', written, { type: 'json', calls: 'blocks' })]
    : [];

  if (most((cell) => isKey(parsed(cell)))) {
    const allowed = (write: Write, calls: Gold['calls'], edit = (text: string) => text): GoldReading =>
      reading('bfcl-key', (row) => allowedBy(written(row), write).map(edit), { type: 'json', calls });
    const alone = (text: string): string => ((tryParse(text) as Json[]).length === 1 ? text.slice(1, -1) : text);
    return [
      ...[byFunction, byName].flatMap((write) => [allowed(write, 'json'), allowed(write, 'json', alone)]),
      allowed(byFunction, 'python'),
      asWritten,
    ];
  }

  if (most((cell) => typeof cell === 'string' && finalAnswerIn(cell) !== undefined)) {
    const final = (row: Row): string | undefined => {
      const text = written(row);
      return finalAnswerIn(text) ?? (text.length <= MAX_UNMARKED_LENGTH ? text : undefined);
    };
    // A grader that is paid for a copy of the whole solution would hide its faults, so that reading has to be asked for.
    const found = reading('final-answer', final, { worked: true });
    return [found, ...(type === 'text' || type === 'open' ? [asWritten] : plainly(found))];
  }

  if (most((cell) => typeof cell === 'boolean')) {
    const spelt = (name: string, yes: string, no: string): GoldReading =>
      reading(name, (row) => ({ true: yes, false: no })[written(row)] ?? written(row));
    return [asWritten, spelt('capitalised', 'True', 'False'), spelt('yes-or-no', 'yes', 'no')];
  }

  if (most((cell) => typeof cell === 'object')) {
    const itemsOf = (row: Row): string[] => {
      const cell = cellAt(row.cells, path);
      const key = isObject(cell) ? ALIAS_KEYS.find((name) => Object.hasOwn(cell, name)) : undefined;
      const place = key === undefined ? path : [...path, key];
      const items = cellAt(row.cells, place);
      const places = Array.isArray(items) ? items.map((_, index) => [...place, String(index)]) : [place];
      return places.map((each) => writtenAt(row, each).trim());
    };
    const aliases = reading('aliases', itemsOf);
    const holdsAliases = (cell: Json): boolean => isObject(cell) && ALIAS_KEYS.some((key) => Object.hasOwn(cell, key));
    if (!most(Array.isArray)) return most(holdsAliases) && type !== 'json' ? [asWritten, aliases] : [asWritten];
    const joined = (name: string, gap: string): GoldReading =>
      reading(name, (row) => itemsOf(row).join(gap), { type: 'list' });
    const lists = [asWritten, ...blocks, joined('joined', ', '), joined('spaced', ' '), joined('lines', '\n')];
    if (type === 'list' || type === 'json') return lists;
    const namesAliases = /alias|accept|reference|answers|targets|golds|truths/i.test(path.join());
    const areSingle = cells.every((cell) => !Array.isArray(cell) || cell.length < 2);
    return type !== null || anyOf || namesAliases || areSingle ? [aliases, ...lists] : [...lists, aliases];
  }

  const readings = [asWritten, ...blocks, ...plainly(asWritten)];
  if (cells.some((cell) => typeof cell === 'string' && withoutDollars(cell.trim()) !== cell.trim())) {
    readings.unshift(reading('without-dollars', (row) => withoutDollars(written(row))));
  }
  const swapped = (row: Row): string => swapSeparators(written(row));
  const fitting = (read: (row: Row) => string): number => sample.filter((row) => number.fits(read(row))).length;
  if (
    (type ?? 'number') === 'number' &&
    fitting(swapped) > fitting(written) &&
    fitting(swapped) >= sample.length * 0.9
  ) {
    readings.unshift(reading('decimal-comma', swapped, { type: 'number', decimalComma: true }));
  }
  const indexOf = (row: Row, first: number): number =>
    (readLetter(written(row))?.letter.charCodeAt(0) ?? 65 + Number(written(row)) - first) - 65;
  const isIndex = (first: number) => (row: Row) =>
    /^\d+$/.test(written(row)) && indexOf(row, first) >= 0 && indexOf(row, first) < MAX_OPTIONS;
  const choice = { type: 'choice' };
  for (const first of [0, 1].filter((each) => sample.every(isIndex(each)))) {
    const letter = (row: Row) => (isIndex(first)(row) ? String.fromCharCode(65 + indexOf(row, first)) : undefined);
    readings[type === 'choice' ? 'unshift' : 'push'](reading(`letter-from-${first}`, letter, choice));
  }
  const options = OPTION_COLUMNS.find((column) => sample.every(({ cells }) => Array.isArray(cells[column])));
  if (options !== undefined) {
    const optionsOf = ({ cells }: Row): string[] =>
      [cells[options] ?? []].flat().map((option) => String(option).trim());
    const letter = (row: Row): string | undefined => {
      const place = optionsOf(row).indexOf(written(row));
      return place >= 0 && place < MAX_OPTIONS ? String.fromCharCode(65 + place) : undefined;
    };
    readings.push(
      reading('option-text', (row) => optionsOf(row)[indexOf(row, 0)]),
      reading('option-letter', letter, choice),
    );
  }
  return readings;
}

/** A cell as text. Its numbers are copied from the file, since JavaScript would round long ones and drop a `.0`. */
export function writtenAt({ cells, json }: Pick<Row, 'cells' | 'json'>, path: readonly string[]): string {
  const cell = cellAt(cells, path);
  if (cell === null) return '';
  if (typeof cell === 'string' || typeof cell === 'boolean') return String(cell);
  if (Number.isSafeInteger(cell) && !/\d(?:\.0|[eE])/.test(json)) return String(cell);
  const keys = path.map((key, depth) => (Array.isArray(cellAt(cells, path.slice(0, depth))) ? Number(key) : key));
  const spell = ({ type, value, offset, length, children = [] }: Node): string => {
    if (type === 'array') return `[${children.map(spell).join(', ')}]`;
    if (type === 'object') return `{${children.map(spell).join(', ')}}`;
    if (type === 'property') return children.map(spell).join(': ');
    return type === 'string' ? JSON.stringify(value) : json.slice(offset, offset + length);
  };
  const node = findNodeAtLocation(treeOf(json), keys);
  return node ? spell(node) : JSON.stringify(cell);
}

/** The answer that a worked solution marks as its last. */
export function finalAnswerIn(solution: string): string | undefined {
  const marked =
    /####([^\n#]+)$/.exec(solution.trimEnd())?.[1] ??
    [...solution.matchAll(/<answer>((?:(?!<answer>).)*?)<\/answer>/gs)].at(-1)?.[1];
  const stated = /(?:\banswer is\b\s?:?|\banswer\s?:|^A:)[ \t]*(\S.{0,79}?)\.?$/i.exec(
    solution.trim().split('\n').at(-1) ?? '',
  );
  return (lastBoxed(marked ?? solution) ?? marked ?? stated?.[1])?.trim();
}

function lastBoxed(text: string): string | undefined {
  const last = [...text.matchAll(/\\(?:boxed|fbox)\s*(?:\{|([^\s$]+))/g)].at(-1);
  if (last === undefined || last[1] !== undefined) return last?.[1];
  const start = last.index + last[0].length;
  for (let [at, depth] = [start, 1]; at < text.length; at++) {
    if (text[at] === '\\') at++;
    else if (text[at] === '{') depth++;
    else if (text[at] === '}' && --depth === 0) return text.slice(start, at);
  }
  return undefined;
}

function withoutDollars(text: string): string {
  return /^\${1,2}([^$]+)\${1,2}\.?$/.exec(text)?.[1]?.trim() ?? text;
}

function plainForm(text: string): string {
  return (number.fits(text) ? number.spellings(text).plain : readLetter(text)?.letter) ?? text;
}
