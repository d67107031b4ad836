import type { Readable } from 'node:stream';
import type { Json } from '../harness/base/json.js';
import type { AdapterResult } from './define.js';
import type { AgentJob } from './types.js';

/** The messages of docs/worker-protocol.md, one JSON object a line. */
export const PROTOCOL = 1;

export type ToolOutcome = { text: string } | { error: string };

export type ToWorker =
  | ({ type: 'run'; job: number } & AgentJob)
  | ({ type: 'tool_result'; job: number; call: number } & ToolOutcome)
  | { type: 'cancel'; job: number };

export type Ending = AdapterResult | { ending: 'error'; message: string } | { ending: 'cancelled' };

export type JobMessage =
  | { type: 'tool_call'; job: number; call: number; name: string; arguments: Json }
  | ({ type: 'done'; job: number } & Ending);

export type FromWorker = { type: 'ready'; protocol: number } | JobMessage;

/** Splits on line feeds alone. `readline` would also split on U+2028, which JSON leaves unescaped. */
export function onLines(stream: Readable, onLine: (line: string) => void, onPartial?: (length: number) => void): void {
  let partial = '';
  stream.setEncoding('utf8').on('data', (chunk: string) => {
    const lines = chunk.split('\n');
    lines[0] = partial + lines[0];
    partial = lines.pop() ?? '';
    for (const line of lines) if (line !== '') onLine(line);
    onPartial?.(partial.length);
  });
}
