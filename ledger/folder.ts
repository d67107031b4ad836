import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { MustfailError } from '../harness/base/error.js';
import { checkStored } from '../harness/base/stored.js';
import { writeWhole } from '../harness/base/write-file.js';
import { parseStored, readStored, storedJson } from './stored-file.js';
import { parseTrace, tracePath, traceText } from './trace-file.js';
import type { Plan, RunId, Trace } from './types.js';

export function readPlan(dir: string): Plan {
  const file = join(dir, 'plan.json');
  const text = readStored(file);
  if (text === undefined) {
    const problem = existsSync(dir) ? 'holds no plan.json' : 'does not exist';
    throw new MustfailError('input', `${dir} ${problem}. Give a folder that "mustfail run" wrote.`);
  }
  const plan = checkStored<Plan>('plan', parseStored(text, file), file);
  const orphan = plan.cells.find(({ task }) => !Object.hasOwn(plan.tasks, task));
  if (orphan) throw new MustfailError('format', `${file} lacks task "${orphan.task}" of cell "${orphan.name}".`);
  return plan;
}

export function writePlan(dir: string, plan: Plan): void {
  writeWhole(join(dir, 'plan.json'), storedJson(plan));
}

export function writeTrace(dir: string, trace: Trace): void {
  writeWhole(join(dir, tracePath(trace.start, trace.start.attempt)), traceText(trace));
}

export interface TraceFile {
  /** From the folder of evidence. */
  path: string;
  text: string;
}

/** The files of a run's attempts, in order. */
export function readTraceFiles(dir: string, run: RunId): TraceFile[] {
  const files: TraceFile[] = [];
  for (;;) {
    const path = tracePath(run, files.length + 1);
    // Every run ends in a miss, and asking costs far less than catching.
    const text = existsSync(join(dir, path)) ? readStored(join(dir, path)) : undefined;
    if (text === undefined) return files;
    files.push({ path, text });
  }
}

export function readAttempts(dir: string, run: RunId): Trace[] {
  return readTraceFiles(dir, run).map(({ path, text }) => parseTrace(text, join(dir, path)));
}
