import { join } from 'node:path';
import { digestJson } from '../base/digest.js';
import { version } from '../base/package.js';
import { OUT } from '../evidence/folder.js';
import { loadCatalogue } from '../grid/catalogue.js';
import { claimMatrixFolder } from '../matrix/evidence.js';
import { reportOfMatrix } from '../matrix/findings.js';
import { runMatrix } from '../matrix/matrix.js';
import { type Selection, select } from '../matrix/select.js';
import { renderTerminal } from '../report/matrix/terminal.js';
import { fingerprintOf } from '../user-code/fingerprint.js';
import { exitOfResult } from './exit.js';
import { note, print, printJson, useColour } from './output.js';

export interface MatrixFlags extends Selection {
  seeds?: number[];
  out?: string;
  json?: boolean;
}

const DEFAULT_SEEDS = [1, 2, 3];
const PAUSE_MS = 3000;

export async function matrix({ seeds = DEFAULT_SEEDS, out, json, ...selection }: MatrixFlags): Promise<void> {
  const { sources, files, ...selected } = await select(await loadCatalogue(process.cwd()), selection);
  const { spec, defences } = selected;
  const mutants = selected.mutants.map(({ name }) => name);
  const dir = out ?? join(OUT, `matrix-${digestJson([spec.digest, seeds, mutants, defences]).slice(0, 12)}`);
  const folder = claimMatrixFolder(
    dir,
    {
      format: 1,
      mustfail: version,
      spec: spec.data,
      seeds,
      defences,
      mutants,
      sources,
    },
    fingerprintOf({ files, out: dir }),
  );
  if (folder.done.length > 0) note(`Resuming after ${folder.done.length} of ${seeds.length} seeds.`);
  let shownAt = Date.now();
  const onProgress = (line: string): void => {
    if (Date.now() - shownAt < PAUSE_MS) return;
    shownAt = Date.now();
    note(line);
  };
  try {
    const result = folder.finish(
      await runMatrix({ ...selected, seeds, onProgress, done: folder.done, onSeed: folder.append }),
    );
    if (json) printJson(result);
    else print(renderTerminal(result, { colour: useColour() }));
    note(`Wrote matrix.json, matrix.md, matrix.svg and trials.jsonl to ${dir}`);
    process.exitCode = exitOfResult[reportOfMatrix(result).result];
  } finally {
    folder.release();
  }
}
