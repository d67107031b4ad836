import { MustfailError } from '../../base/error.js';
import type { Json } from '../../base/json.js';
import { parseJson } from '../../base/parse-json.js';
import { wellFormed } from '../../base/printable.js';
import { holdsJson } from '../../base/table/json-rows.js';
import type { TableRow } from '../../base/table-file.js';
import { readDelimited, readJsonRows } from '../../base/table-file.js';
import { readTextFile } from '../../base/text-file.js';
import { MAX_CLAIM_CHARS } from './check.js';

export interface ClaimLine {
  line: number;
  /** The user's own name for the claim, from a column `id`. */
  id: string | null;
  claim: string;
}

const COLUMNS = ['claim', 'claims', 'sentence', 'text'];

/** Lines of text, or a table with a column of claims. */
export function readClaimsFile(file: string): ClaimLine[] {
  const text = readTextFile(file);
  const column = COLUMNS.find((name) => namesColumn(text.slice(0, 10_000), name)) ?? 'claim';
  const claims = rowsOf(text, file, column).map(({ line, cells }) => ({
    line,
    id: String(cells.id ?? '').trim() || null,
    claim: sentenceOf(cells[column], `${file}:${line}`),
  }));
  if (claims.length === 0) throw new MustfailError('input', `${file} has no claims. Write one on each line.`);
  return claims;
}

function namesColumn(text: string, name: string): boolean {
  return new RegExp(`(^|[,;\t|"]) *${name} *([,;\t|"]|$)`, 'im').test(text);
}

function rowsOf(text: string, file: string, column: string): TableRow[] {
  const options = { columns: [column], optional: ['id'], mend: 'Name the column of sentences "claim".' };
  const lines = text.split('\n').flatMap((cell, index) => (cell.trim() ? [{ line: index + 1, cell }] : []));
  const first = lines[0]?.cell ?? '';
  if (holdsJson(text, file)) {
    if (/^\s*\[\s*"/.test(text)) {
      const items = parseJson(text, file) as Json[];
      return itemLines(text).map((line, index) => ({ line, cells: { [column]: items[index] ?? null } }));
    }
    if (!first.trimStart().startsWith('"')) return readJsonRows(text, file, options).rows;
    return lines.map(({ line, cell }) => ({ line, cells: { [column]: parseJson(cell, file, line) } }));
  }
  if (/\.[ct]sv$/i.test(file) || namesColumn(first, column)) return readDelimited(text, file, options).rows;
  return lines.map(({ line, cell }) => ({ line, cells: { [column]: cell } }));
}

/** The line on which each item of a JSON array starts. */
function itemLines(text: string): number[] {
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

function sentenceOf(cell: Json | undefined, place: string): string {
  const sentence = typeof cell === 'string' ? wellFormed(cell.trim()) : '';
  if (sentence === '') throw new MustfailError('input', `${place}: The row has no claim. Write one, or remove it.`);
  if (sentence.length <= MAX_CLAIM_CHARS) return sentence;
  throw new MustfailError('input', `${place}: The claim is over ${MAX_CLAIM_CHARS} characters. Give one sentence.`);
}
