// Finds the rows of a JSON text that arrives in pieces. Each row keeps its own text, since `18.0` and `NaN` mean
// something to Python, and streaming parsers give only values.
import { createScanner, type Node, parseTree } from 'jsonc-parser';
import { MustfailError } from '../error.js';
import { parseExact, tryParseExact } from '../exact-json.js';
import { type JsonObject, tryParse } from '../json.js';
import { parseJson } from '../parse-json.js';
import { MAX_ROW_CHARS, pathIn, type TableOptions, tooLong } from './columns.js';

/** The library's names for its tokens exist only as types. */
const [OPEN_OBJECT, CLOSE_OBJECT, OPEN_LIST, CLOSE_LIST, END] = [1, 2, 3, 4, 17];
const DEEPER: Record<number, number> = { [OPEN_OBJECT]: 1, [OPEN_LIST]: 1, [CLOSE_OBJECT]: -1, [CLOSE_LIST]: -1 };
const UNCLOSED_STRING = 2;
/** Stands for the part of a wrapping object that has been read. */
const WRAPPER_SO_FAR = '{"":[]';

export interface JsonRow {
  /** The line on which the row starts. */
  line: number;
  cells: JsonObject;
  /** The row as JSON, with each number as the file has it. */
  json: string;
}

export function holdsJson(text: string, file: string): boolean {
  return /\.(json|jsonl|ndjson)$/i.test(file) || /^\s*(\[\s*)?\{\s*"/.test(text);
}

/** Rows are objects that stand one after another, in an array, or in one that an object wraps: `{"examples": [...]}`. */
export function jsonRowReader(file: string, { columns }: TableOptions): (piece: string, isLast: boolean) => JsonRow[] {
  const isRow = (cells: JsonObject): boolean => columns.every((column) => pathIn(cells, column));
  const refuse = (problem: string): never => {
    throw new MustfailError('input', `${file}:${line}: ${problem}.`);
  };
  let [text, line, nextTryAt, mayWrap] = ['', 1, 0, true];
  /** The same text without its escapes, which the library would spend seconds and gigabytes on in a long row. */
  let [plain, halfEscape] = ['', ''];
  let within: 'nothing' | 'array' | 'wrapped array' | 'rest of wrapper' = 'nothing';

  function drop(length: number): void {
    const dropped = text.slice(0, length);
    for (let next = dropped.indexOf('\n'); next !== -1; next = dropped.indexOf('\n', next + 1)) line++;
    [text, plain] = [text.slice(length), plain.slice(length)];
  }

  /** Reads past the next bracket or row, and says whether the text so far held one. */
  function step(rows: JsonRow[]): boolean {
    drop(/[^\s,\ufeff]/.exec(text)?.index ?? text.length);
    if (text === '') return false;
    if (text[0] === '{') return takeObject(rows);
    if (text[0] !== (within === 'nothing' ? '[' : ']')) {
      const example = columns.map((column) => `"${column}": ...`).join(', ');
      refuse(
        `Each row must be an object such as {${example}}, but here is ${JSON.stringify(/.{1,20}/.exec(text)?.[0])}`,
      );
    }
    drop(1);
    if (within === 'wrapped array')
      [text, plain, within] = [WRAPPER_SO_FAR + text, WRAPPER_SO_FAR + plain, 'rest of wrapper'];
    else within = within === 'array' ? 'nothing' : 'array';
    return true;
  }

  function takeObject(rows: JsonRow[]): boolean {
    const end = endOfObject(plain);
    const isTooLong = (end ?? text.length) > MAX_ROW_CHARS;
    if (end === undefined && !isTooLong) return false;
    const json = text.slice(0, end);
    const cells = isTooLong ? undefined : cellsOf(json, file, line);
    const isOutermost = within === 'rest of wrapper' || (within === 'nothing' && mayWrap);
    const list = isOutermost && !(cells && isRow(cells)) ? listOfRowsIn(json, plain.slice(0, end), isRow) : undefined;
    if (list !== undefined) {
      drop(list);
      if (within === 'rest of wrapper') refuse('This is a second list of rows. Save each list in a file of its own');
      within = 'wrapped array';
      return true;
    }
    if (cells === undefined) throw tooLong(`${file}:${line}`);
    if (within === 'rest of wrapper') within = 'nothing';
    else rows.push({ line, cells, json });
    mayWrap &&= within === 'wrapped array' || !isRow(cells);
    drop(json.length);
    return true;
  }

  return (piece, isLast) => {
    const blanked = (halfEscape + piece).replace(/\\./g, '__');
    halfEscape = blanked.endsWith('\\') ? '\\' : '';
    text += piece;
    plain += blanked.slice(0, blanked.length - halfEscape.length);
    // A row that is not whole is scanned again from its start, so the tries must thin out as it grows.
    if (text.length < nextTryAt && !isLast) return [];
    const rows: JsonRow[] = [];
    while (step(rows));
    nextTryAt = Math.min(text.length * 8, MAX_ROW_CHARS + 1);
    if (isLast && text !== '') cellsOf(text, file, line);
    if (isLast && within !== 'nothing') refuse('The array is not closed, so the file may be cut short');
    return rows;
  };
}

/** Where the object that starts the text ends, or is broken by a string with no closing quote. */
function endOfObject(text: string): number | undefined {
  const scanner = createScanner(text, true);
  for (let [token, depth] = [scanner.scan(), 0]; token !== END; token = scanner.scan()) {
    depth += DEEPER[token] ?? 0;
    const isBroken = scanner.getTokenError() === UNCLOSED_STRING && scanner.getPosition() < text.length;
    if (depth === 0 || isBroken) return scanner.getPosition();
  }
  return undefined;
}

/** Where the rows start in the first list, within an object, whose first item is a row. */
function listOfRowsIn(text: string, plain: string, isRow: (cells: JsonObject) => boolean): number | undefined {
  const scanner = createScanner(plain, true);
  for (let [token, previous, depth] = [scanner.scan(), 0, 0]; token !== END; previous = token, token = scanner.scan()) {
    depth += DEEPER[token] ?? 0;
    if (depth !== 3 || previous !== OPEN_LIST || token !== OPEN_OBJECT) continue;
    const start = scanner.getTokenOffset();
    const first = tryParse(withoutNan(text.slice(start, start + (endOfObject(plain.slice(start)) ?? 0))));
    if (first && isRow(first as JsonObject)) return start;
  }
  return undefined;
}

function cellsOf(json: string, file: string, line: number): JsonObject {
  return (tryParse(json) ?? parseJson(withoutNan(json), file, line)) as JsonObject;
}

/** The cells of a row that has been read, with its long integers kept. */
export function exactCellsOf(json: string): JsonObject {
  return (tryParseExact(json) ?? parseExact(withoutNan(json))) as JsonObject;
}

/** Where each part of a row stands in its text. A `NaN` is taken for a number of its length. */
export function treeOf(json: string): Node {
  return parseTree(withoutNan(json, (word) => '1'.repeat(word.length))) as Node;
}

/** Python writes `NaN` for a missing value, which JSON lacks, so that is read as `null`. */
export function withoutNan(json: string, instead: (word: string) => string = () => 'null'): string {
  return json.replace(/"[^"\\]*(?:\\.[^"\\]*)*"?|-?Infinity|NaN/g, (token) =>
    token.startsWith('"') ? token : instead(token),
  );
}
