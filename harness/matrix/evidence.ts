import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { MustfailError } from '../base/error.js';
import { parseJson } from '../base/parse-json.js';
import { checkStored } from '../base/stored.js';
import { readTextFile } from '../base/text-file.js';
import { writeWhole } from '../base/write-file.js';
import { renderMarkdown } from '../report/matrix/markdown.js';
import { renderSvg } from '../report/matrix/svg.js';
import type { Matrix } from './types.js';

const MATRIX_FILE = 'matrix.json';
const MAX_BYTES = 64 * 1024 * 1024;

export function readMatrix(dir: string): Matrix {
  const file = join(dir, MATRIX_FILE);
  return checkStored<Matrix>('matrix', parseJson(readTextFile(file, { maxBytes: MAX_BYTES }), file), file);
}

/** The files of a matrix's folder, by name. */
export function filesOf(matrix: Matrix): Record<string, string> {
  return {
    'matrix.md': renderMarkdown(matrix),
    'matrix.svg': renderSvg(matrix),
    [MATRIX_FILE]: `${JSON.stringify(matrix, null, 2)}\n`,
  };
}

export function writeMatrix(dir: string, matrix: Matrix): void {
  for (const [name, content] of Object.entries(filesOf(matrix))) writeWhole(join(dir, name), content);
}

/** Refuses, before the work, a folder that holds anything but a matrix of the same spec and seeds. */
export function checkFolder(dir: string, digest: string, seeds: readonly number[]): void {
  if (!existsSync(dir) || (statSync(dir).isDirectory() && readdirSync(dir).length === 0)) return;
  const held = existsSync(join(dir, MATRIX_FILE)) ? readMatrix(dir) : undefined;
  if (held?.spec.digest === digest && held.seeds.join() === seeds.join()) return;
  const problem = held ? 'holds the matrix of another spec or other seeds' : 'is not an empty folder';
  throw new MustfailError('usage', `${dir} ${problem}. Give --out a new folder, or remove this one.`);
}
