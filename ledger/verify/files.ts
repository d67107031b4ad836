import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { PARTIAL_SUFFIX } from '../../harness/base/write-file.js';
import type { RunEntry } from '../figures/types.js';
import type { Finding } from './types.js';

/** What an interrupted write or a file browser leaves behind. */
function isLitter(name: string): boolean {
  return name.endsWith(PARTIAL_SUFFIX) || name === '.DS_Store' || name === 'Thumbs.db';
}

/** The files under `runs/` that deriving did not read. `attemptsRead` says how many of a run's files it did. */
export function* strayFiles(dir: string, attemptsRead: (cell: string, run: string) => number): Iterable<Finding> {
  for (const cell of namesIn(join(dir, 'runs'))) {
    const folder = join(dir, 'runs', cell);
    if (!isFolder(folder)) yield { message: `runs/${cell} is not a cell's folder.` };
    for (const name of namesIn(folder)) {
      const [, run, attempt = 1] = /^(.+-s\d+)(?:\.a([2-9]|[1-9]\d+))?\.jsonl$/.exec(name) ?? [];
      if (run && Number(attempt) <= attemptsRead(cell, run)) continue;
      yield { cell, run, message: `runs/${cell}/${name} is not the next attempt of any run in the plan.` };
    }
  }
}

function isFolder(path: string): boolean {
  return existsSync(path) && statSync(path).isDirectory();
}

function namesIn(folder: string): string[] {
  return isFolder(folder) ? readdirSync(folder).filter((name) => !isLitter(name)) : [];
}

export function runKey({ cell, run }: Pick<Finding, 'cell' | 'run'>): string {
  return `${cell}/${run}`;
}

/** The runs whose files are not those from which the stored ledger was derived. */
export function* changedTraces(stored: readonly RunEntry[], derived: readonly RunEntry[]): Iterable<Finding> {
  const listed = new Map(stored.map((entry) => [runKey(entry), entry]));
  for (const { cell, run, traces } of derived) {
    const before = listed.get(runKey({ cell, run }))?.traces ?? [];
    listed.delete(runKey({ cell, run }));
    if (before.length < traces.length) yield { cell, run, message: 'A trace was added after the ledger was derived.' };
    else if (before.length > traces.length) yield { cell, run, message: 'The trace of an attempt is gone.' };
    else if (before.join() !== traces.join())
      yield { cell, run, message: 'The trace changed after the ledger was derived.' };
  }
  for (const { cell, run } of listed.values())
    yield { cell, run, message: 'The ledger lists this run, but its trace is gone.' };
}
