// A matrix's folder: the log of its trials, and the files that derive from it.
import { existsSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { digestJson } from '../base/digest.js';
import { MustfailError } from '../base/error.js';
import { jsonText } from '../base/exact-json.js';
import { parseExactJson } from '../base/parse-json.js';
import { checkStored } from '../base/stored.js';
import { readTextFile } from '../base/text-file.js';
import { writeWhole } from '../base/write-file.js';
import { claimFolder, differingParts, type Log, readLog } from '../evidence/folder.js';
import type { SpecData } from '../spec/types.js';
import { type SeedTrials, trialsIn } from './figures.js';
import { renderMarkdown } from './text/markdown.js';
import { renderSvg } from './text/svg.js';
import type { DefenceName, Matrix } from './types.js';

export const MATRIX_FILE = 'matrix.json';
export const TRIALS_FILE = 'trials.jsonl';
/** The log has this name until the last seed is in it, so a matrix that was there stays whole until it is replaced. */
const UNFINISHED_FILE = 'trials.unfinished.jsonl';
const MAX_BYTES = 64 * 1024 * 1024;

/** The first line of the log. An unfinished matrix is resumed only if all of this is the same. */
export interface MatrixPlan {
  format: 1;
  mustfail: string;
  spec: SpecData;
  seeds: number[];
  defences: readonly DefenceName[];
  mutants: string[];
  /** A digest of the files that define the mutants, the task and the spec. */
  sources: string;
}

export interface MatrixFolder {
  /** The seeds that an earlier command finished before it was stopped. */
  done: SeedTrials[];
  append(seed: SeedTrials): void;
  /** Writes the matrix with the number of its trials, and gives what it wrote. */
  finish(matrix: Matrix): Matrix;
  release(): void;
}

/** Locks the folder. A finished matrix of the same spec and seeds is made again, as its mutants may have been edited. */
export function claimMatrixFolder(dir: string, plan: MatrixPlan, fingerprint: string): MatrixFolder {
  const unfinished = join(dir, UNFINISHED_FILE);
  let done: SeedTrials[] = [];
  const conflict = (): string | undefined => {
    const finished = existsSync(join(dir, MATRIX_FILE)) ? readMatrix(dir) : undefined;
    const begun = existsSync(unfinished) ? readTrials(unfinished) : undefined;
    if (begun?.plan && differingParts(begun.plan, plan).length === 0) done = begun.done;
    const [spec, seeds] = finished
      ? [finished.spec.digest, finished.seeds]
      : [digestJson((begun?.plan ?? plan).spec), (begun?.plan ?? plan).seeds];
    const same = spec === digestJson(plan.spec) && seeds.join() === plan.seeds.join();
    return same ? undefined : 'holds the matrix of another spec or other seeds';
  };
  const folder = claimFolder(dir, { kind: 'matrix', conflict });
  const { openLog, release } = folder;
  if (!folder.wasBegunWith(fingerprint)) done = [];
  let [log, trials]: [Log | undefined, number] = [undefined, trialsIn(done).length];
  return {
    done,
    release,
    append(seed) {
      const begins = !log && done.length === 0;
      if (begins) {
        rmSync(unfinished, { force: true });
        folder.beginWith(fingerprint);
      }
      log ??= openLog(UNFINISHED_FILE);
      log.append(...(begins ? [plan] : []), seed);
      trials += trialsIn([seed]).length;
    },
    finish(matrix) {
      folder.setAside([...Object.keys(filesOf(matrix)), TRIALS_FILE]);
      writeMatrix(dir, { ...matrix, trials });
      renameSync(unfinished, join(dir, TRIALS_FILE));
      folder.beginWith(undefined);
      return { ...matrix, trials };
    },
  };
}

export function readTrials(file: string): { plan?: MatrixPlan; done: SeedTrials[] } {
  const lines = [...readLog(file)].map(({ value, place }) =>
    checkStored<MatrixPlan | SeedTrials>('matrix-trials', value, place),
  );
  return { plan: lines.find((line) => 'spec' in line), done: lines.filter((line) => 'seed' in line) };
}

export function readMatrix(dir: string): Matrix {
  const file = join(dir, MATRIX_FILE);
  if (!existsSync(file) && existsSync(join(dir, UNFINISHED_FILE))) {
    throw new MustfailError('input', `The matrix in ${dir} is unfinished. Run the same command again to finish it.`);
  }
  return checkStored<Matrix>('matrix', parseExactJson(readTextFile(file, { maxBytes: MAX_BYTES }), file), file, 2);
}

/** The files that show a matrix, by name. */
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
