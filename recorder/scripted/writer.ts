import type { JsonObject } from '../../harness/base/json.js';
import type { ToolCall } from '../types.js';

/** What the scripted model says, before it is put in a wire format. */
export interface Speech {
  id: string;
  model: string;
  text: string;
  toolCalls: ToolCall[];
  stop: 'end' | 'tool_calls' | 'length' | 'refusal';
  usage: { input: number; output: number };
}

/** How one wire format is written. */
export interface Writer {
  reply(speech: Speech): JsonObject;
  stream(speech: Speech): string;
}

/** Two deltas are enough to make a client join them, and keep traces small. */
export function halves(text: string): string[] {
  const characters = [...text];
  const middle = Math.ceil(characters.length / 2);
  return [characters.slice(0, middle).join(''), characters.slice(middle).join('')].filter(Boolean);
}

export function namedEvents(events: JsonObject[]): string {
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join('');
}
