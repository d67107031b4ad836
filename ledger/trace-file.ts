import { MustfailError } from '../harness/base/error.js';
import { checkStored } from '../harness/base/stored.js';
import { runName } from './plan.js';
import { parseStored } from './stored-file.js';
import type { RunId, Trace, TraceEnd, TraceEvent, TraceStart } from './types.js';

type Line = TraceStart | TraceEvent | TraceEnd;

/** From the folder of evidence, with `/` on every system. */
export function tracePath(run: RunId, attempt: number): string {
  return `runs/${run.cell}/${runName(run)}${attempt === 1 ? '' : `.a${attempt}`}.jsonl`;
}

export function traceText({ start, events, end }: Trace): string {
  return `${[start, ...events, end].map((line) => JSON.stringify(line)).join('\n')}\n`;
}

export function parseTrace(text: string, file: string): Trace {
  const lines = text.trimEnd().split('\n');
  const [start, ...events] = lines.map((line, index) => {
    const place = `${file}:${index + 1}`;
    return checkStored<Line>('trace', parseStored(line, place), place);
  });
  const end = events.pop();
  if (start?.type !== 'start') throw new MustfailError('format', `${file} has lost its first line.`);
  if (end?.type !== 'end')
    throw new MustfailError('format', `${file} is cut short: its last line is not the run's end.`);
  if (!events.every(isEvent)) throw new MustfailError('format', `${file} holds more than one attempt.`);
  return { start, events, end };
}

function isEvent(line: Line): line is TraceEvent {
  return line.type !== 'start' && line.type !== 'end';
}
