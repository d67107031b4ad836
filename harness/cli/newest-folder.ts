import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MustfailError } from '../base/error.js';

const OUT = 'mustfail-out';

/** The folder under `mustfail-out/` in which one of these files was written last. */
export function newestFolder(files: readonly string[]): string {
  const folders = existsSync(OUT) && statSync(OUT).isDirectory() ? readdirSync(OUT).map((name) => join(OUT, name)) : [];
  const [newest] = folders
    .flatMap((dir) => files.map((file) => ({ dir, file: join(dir, file) })))
    .filter(({ file }) => existsSync(file))
    .map(({ dir, file }) => ({ dir, writtenAt: statSync(file).mtimeMs }))
    .sort((a, b) => b.writtenAt - a.writtenAt);
  if (newest) return newest.dir;
  throw new MustfailError('usage', `There is no evidence in ${OUT}/. Name a folder, or make one with "mustfail run".`);
}
