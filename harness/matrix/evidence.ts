import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Comparable, differences, valueText } from '../../ledger/differences.js';
import { jsonText } from '../base/exact-json.js';
import { parseJson } from '../base/parse-json.js';
import { checkStored } from '../base/stored.js';
import { readTextFile } from '../base/text-file.js';
import { writeWhole } from '../base/write-file.js';
import { claimFolder, type Folder } from '../evidence/folder.js';
import type { Verified } from '../evidence/types.js';
import { renderMarkdown } from '../report/matrix/markdown.js';
import { renderSvg } from '../report/matrix/svg.js';
import { withFigures } from './figures.js';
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
    [MATRIX_FILE]: `${jsonText(matrix, 2)}\n`,
  };
}

export function writeMatrix(dir: string, matrix: Matrix): void {
  for (const [name, content] of Object.entries(filesOf(matrix))) writeWhole(join(dir, name), content);
}

/** Locks the folder. A matrix of the same spec and seeds is replaced, since its mutants may have been edited. */
export function claimMatrixFolder(dir: string, digest: string, seeds: readonly number[]): Folder {
  const conflict = (): string | undefined => {
    const held = readMatrix(dir);
    const same = held.spec.digest === digest && held.seeds.join() === seeds.join();
    return same ? undefined : 'holds the matrix of another spec or other seeds';
  };
  return claimFolder(dir, { kind: 'matrix', conflict });
}

export async function verifyMatrix(dir: string): Promise<Verified> {
  const stored = readMatrix(dir);
  const derived = withFigures(stored);
  const problems = [...differences(byName(stored), byName(derived))].map(
    ({ figure, before, after }) =>
      `${MATRIX_FILE} has ${valueText(before)} for ${figure}, which derives as ${valueText(after)}.`,
  );
  for (const [name, content] of Object.entries(filesOf(derived))) {
    const file = join(dir, name);
    if (!existsSync(file)) problems.push(`${name} is missing.`);
    else if (name !== MATRIX_FILE && readTextFile(file).replaceAll('\r\n', '\n') !== content) {
      problems.push(`${name} does not show the figures that derive from the counts.`);
    }
  }
  const findings = problems.map((message) => ({ message }));
  return { findings, notes: [], shown: "the matrix's figures, table and picture derive from its counts" };
}

/** So that a difference is reported under its mutant's or defence's name. */
function byName({ mutants, defences, ...rest }: Matrix): Comparable {
  const named = (items: { name: string }[]): object => Object.fromEntries(items.map((item) => [item.name, item]));
  return { ...rest, mutants: named(mutants), defences: named(defences) };
}
