// Finds the columns that a caller asks for, however a file spells them.
import { MustfailError } from '../error.js';
import type { Json } from '../json.js';

export const MAX_ROW_CHARS = 32 * 1024 * 1024;

/** Column names match whatever their case, spaces, hyphens and underscores. */
export interface TableOptions {
  /** The columns that the table must have, with dots for a nested one. They show which line is the header. */
  columns: readonly string[];
  optional?: readonly string[];
  /** What to do about a missing column, if there is more to it than to add or rename one. */
  mend?: string;
}

export const foldName = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_\u200b-]+/g, '');

export function missingColumns(header: readonly string[], { columns }: TableOptions): string[] {
  const present = new Set(header.map(foldName));
  return columns.filter((column) => !present.has(foldName(column)));
}

/** The key of each column: the caller's spelling where it asked for the column, and `''` where there is no name. */
export function keysOf(header: readonly string[], options: TableOptions, place: string): string[] {
  const [missing] = missingColumns(header, options);
  if (missing !== undefined) {
    const { mend = 'Add it, or rename one.' } = options;
    const found = header.slice(0, 20).map((name) => JSON.stringify(name.trim().slice(0, 40)));
    throw new MustfailError(
      'input',
      `${place}: There is no column "${missing}". Found: ${found.join(', ') || 'none'}. ${mend}`,
    );
  }
  const asked = [...options.columns, ...(options.optional ?? [])];
  const keys = header.map((name) => asked.find((column) => foldName(column) === foldName(name)) ?? name.trim());
  const seen = new Set<string>();
  for (const key of keys.filter(Boolean)) {
    if (seen.has(key)) throw new MustfailError('input', `${place}: Two columns are named "${key}". Rename one.`);
    seen.add(key);
  }
  return keys;
}

/** The keys that a dotted name stands for. A key may hold dots of its own, and may differ in case as a header may. */
export function pathIn(cell: Json | undefined, name: string): string[] | undefined {
  if (typeof cell !== 'object' || cell === null) return undefined;
  const keyFor = (text: string): string | undefined =>
    Object.hasOwn(cell, text) ? text : Object.keys(cell).find((key) => foldName(key) === foldName(text));
  const whole = keyFor(name);
  if (whole !== undefined) return [whole];
  for (const { index } of name.matchAll(/\./g)) {
    const key = keyFor(name.slice(0, index));
    const rest = key === undefined ? undefined : pathIn(Reflect.get(cell, key), name.slice(index + 1));
    if (rest) return [key as string, ...rest];
  }
  return undefined;
}

export function tooLong(place: string): MustfailError {
  return new MustfailError('input', `${place}: This row is not closed, or is over the limit of 32 MB.`);
}
