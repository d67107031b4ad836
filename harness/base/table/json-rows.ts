import { MustfailError } from '../error.js';
import { isObject, type Json } from '../json.js';
import { parseJson } from '../parse-json.js';
import type { Row, Table, TableOptions } from '../table-file.js';
import { keysOf } from './header.js';

export function holdsJson(text: string, file: string): boolean {
  return /\.(json|jsonl|ndjson)$/i.test(file) || /^\s*(\[\s*)?\{\s*"/.test(text);
}

export function readJsonRows(text: string, file: string, options: TableOptions): Table {
  const toRow = (value: Json | undefined, line: number): Row => {
    if (!isObject(value)) {
      const example = options.columns.map((column) => `"${column}": ...`).join(', ');
      throw new MustfailError('input', `${file}:${line}: Each row must be an object such as {${example}}.`);
    }
    const keys = keysOf(Object.keys(value), options, `${file}:${line}`);
    return { line, cells: Object.fromEntries(Object.values(value).map((cell, index) => [keys[index], cell])) };
  };
  if (text.trimStart().startsWith('[')) {
    const lines = itemLines(text);
    const items = parseJson(text, file) as Json[];
    return { rows: items.map((item, index) => toRow(item, lines[index] ?? 1)), delimiter: null };
  }
  const rows = text
    .split('\n')
    .flatMap((line, index) => (line.trim() === '' ? [] : [toRow(parseJson(line.trim(), file, index + 1), index + 1)]));
  return { rows, delimiter: null };
}

/** The line on which each item of a JSON array starts. */
export function itemLines(text: string): number[] {
  const lines: number[] = [];
  let [line, depth, previous] = [1, 0, ''];
  for (const [token] of text.matchAll(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|\n|\S/g)) {
    if (token === '\n') {
      line++;
      continue;
    }
    if (depth === 1 && (previous === '[' || previous === ',')) lines.push(line);
    if (token === '[' || token === '{') depth++;
    if (token === ']' || token === '}') depth--;
    previous = token;
  }
  return lines;
}
