import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { codeOf, MustfailError, messageOf } from '../harness/base/error.js';
import { jsonText, parseExact } from '../harness/base/exact-json.js';
import { checkStored } from '../harness/base/stored.js';
import { writeWhole } from '../harness/base/write-file.js';
import { planDigest, runName } from './plan.js';
import type { Plan, RunId, Trace, TraceEnd, TraceEvent, TraceStart } from './types.js';
import { FORMAT } from './types.js';

export function readPlan(dir: string): Plan {
  const file = join(dir, 'plan.json');
  const text = readStored(file);
  if (text === undefined) {
    const problem = existsSync(dir) ? 'holds no plan.json' : 'does not exist';
    throw new MustfailError('input', `${dir} ${problem}. Give a folder that "mustfail run" wrote.`);
  }
  const plan = checkStored<Plan>('plan', parseStored(text, file), file, FORMAT);
  const orphan = plan.cells.find(({ task }) => !Object.hasOwn(plan.tasks, task));
  if (orphan) throw new MustfailError('format', `${file} lacks task "${orphan.task}" of cell "${orphan.name}".`);
  const names = plan.cells.map(({ name }) => name);
  const early = plan.cells.find(({ after }, at) => after?.some((name) => !names.slice(0, at).includes(name)));
  if (early)
    throw new MustfailError('format', `${file} does not list cell "${early.name}" after those that it builds on.`);
  return plan;
}

/** Where an extended folder keeps a plan that it had before, with that plan's ledger and the traces set aside. */
export function earlierFolder(dir: string, digest: string): string {
  return join(dir, 'earlier', digest.slice(0, 12));
}

/** By their digests. One that cannot be read is left out, and the traces that name it are then of no known plan. */
export function readEarlierPlans(dir: string): Map<string, Plan> {
  const plans = new Map<string, Plan>();
  const folder = join(dir, 'earlier');
  for (const name of existsSync(`${folder}/.`) ? readdirSync(folder).sort() : []) {
    const plan = planIfReadable(join(folder, name));
    if (plan) plans.set(planDigest(plan), plan);
  }
  return plans;
}

export function planIfReadable(dir: string): Plan | undefined {
  try {
    return readPlan(dir);
  } catch (error) {
    if (error instanceof MustfailError) return undefined;
    throw error;
  }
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

type TraceLine = TraceStart | TraceEvent | TraceEnd;

/** From the folder of evidence, with `/` on every system. */
export function tracePath(run: RunId, attempt: number): string {
  return `runs/${run.cell}/${runName(run)}${attempt === 1 ? '' : `.a${attempt}`}.jsonl`;
}

export function traceText({ start, events, end }: Trace): string {
  return `${[start, ...events, end].map((line) => jsonText(line)).join('\n')}\n`;
}

export function parseTrace(text: string, file: string): Trace {
  const lines = text.trimEnd().split('\n');
  const [start, ...events] = lines.map((line, index) => {
    const place = `${file}:${index + 1}`;
    return checkStored<TraceLine>('trace', parseStored(line, place), place, FORMAT);
  });
  const end = events.pop();
  if (start?.type !== 'start') throw new MustfailError('format', `${file} has lost its first line.`);
  if (end?.type !== 'end')
    throw new MustfailError('format', `${file} is cut short: its last line is not the run's end.`);
  if (!events.every(isEvent)) throw new MustfailError('format', `${file} holds more than one attempt.`);
  return { start, events, end };
}

function isEvent(line: TraceLine): line is TraceEvent {
  return line.type !== 'start' && line.type !== 'end';
}

/** A file's text as it was written, whatever a checkout or an editor did to its line ends. `undefined` if there is none. */
export function readStored(file: string): string | undefined {
  try {
    const text = readFileSync(file, 'utf8');
    return (text.startsWith('\ufeff') ? text.slice(1) : text).replaceAll('\r\n', '\n');
  } catch (cause) {
    if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes(codeOf(cause) ?? '')) return undefined;
    throw new MustfailError('environment', `Could not read ${file}: ${messageOf(cause)}.`, { cause });
  }
}

export function parseStored(text: string, place: string): unknown {
  try {
    return parseExact(text);
  } catch (cause) {
    throw new MustfailError('format', `${place} is not JSON: ${messageOf(cause)}.`, { cause });
  }
}

export function storedJson(value: unknown): string {
  return `${jsonText(value, 2)}\n`;
}
