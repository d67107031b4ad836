import type { Readable } from 'node:stream';

export type Json = null | boolean | number | bigint | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value that `text` holds, or `undefined` if it is not JSON. */
export function tryParse(text: string): Json | undefined {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

/**
 * Splits a stream of JSON lines on line feeds alone. `readline` would also split on U+2028, which JSON leaves unescaped.
 * @internal
 */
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
