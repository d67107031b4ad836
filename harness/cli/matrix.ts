import { join } from 'node:path';
import { digestJson } from '../base/digest.js';
import { OUT } from '../evidence/folder.js';
import { loadCatalogue } from '../grid/catalogue.js';
import { claimMatrixFolder, writeMatrix } from '../matrix/evidence.js';
import { runMatrix } from '../matrix/matrix.js';
import { type Selection, select } from '../matrix/select.js';
import { renderTerminal } from '../report/matrix/terminal.js';
import { Exit } from './exit.js';
import { note, print, printJson, useColour } from './output.js';

export interface MatrixFlags extends Selection {
  seeds?: number[];
  out?: string;
  json?: boolean;
}

const DEFAULT_SEEDS = [1, 2, 3];
const PAUSE_MS = 3000;

export async function matrix({ seeds = DEFAULT_SEEDS, out, json, ...selection }: MatrixFlags): Promise<void> {
  const selected = await select(await loadCatalogue(process.cwd()), selection);
  const plan = [selected.spec.digest, seeds, selected.mutants.map(({ name }) => name), selected.defences];
  const dir = out ?? join(OUT, `matrix-${digestJson(plan).slice(0, 12)}`);
  const folder = claimMatrixFolder(dir, selected.spec.digest, seeds);
  let shownAt = Date.now();
  const onProgress = (line: string): void => {
    if (Date.now() - shownAt < PAUSE_MS) return;
    shownAt = Date.now();
    note(line);
  };
  try {
    const result = await runMatrix({ ...selected, seeds, onProgress });
    if (json) printJson(result);
    else print(renderTerminal(result, { colour: useColour() }));
    writeMatrix(dir, result);
    note(`Wrote matrix.json, matrix.md and matrix.svg to ${dir}`);
    process.exitCode = result.falseAlarms > 0 ? Exit.finding : result.scored === 0 ? Exit.unmeasured : Exit.held;
  } finally {
    folder.release();
  }
}
