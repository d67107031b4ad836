import { MustfailError } from '../error.js';
import type { TableOptions } from '../table-file.js';

const fold = (name: string): string =>
  name
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s_\u200b-]+/g, '');

export function missingColumns(header: readonly string[], { columns }: TableOptions): string[] {
  const present = new Set(header.map(fold));
  return columns.filter((column) => !present.has(fold(column)));
}

/** The key of each column: the caller's spelling where it asked for the column, and `''` where there is no name. */
export function keysOf(header: readonly string[], options: TableOptions, place: string): string[] {
  const [missing] = missingColumns(header, options);
  if (missing !== undefined) {
    const { mend = 'Add it, or rename one.' } = options;
    const found = header.map((name) => JSON.stringify(name.trim().slice(0, 40))).slice(0, 20);
    throw new MustfailError(
      'input',
      `${place}: There is no column "${missing}". Found: ${found.join(', ') || 'none'}. ${mend}`,
    );
  }
  const asked = [...options.columns, ...(options.optional ?? [])];
  const keys = header.map((name) => asked.find((column) => fold(column) === fold(name)) ?? name.trim());
  const seen = new Set<string>();
  for (const key of keys.filter(Boolean)) {
    if (seen.has(key)) throw new MustfailError('input', `${place}: Two columns are named "${key}". Rename one.`);
    seen.add(key);
  }
  return keys;
}
