import type { JsonObject } from '../../harness/base/json.js';
import type { Message, ModelReply, StopReason, ToolDescription } from '../types.js';

/** A reply as its body tells it. `stop` is `null` until the body has said that the reply is complete. */
export type ReplySoFar = Omit<ModelReply, 'stop'> & { stop: StopReason | null };

/** How one wire format is read. */
export interface Reader {
  request(body: JsonObject): { messages: Message[]; tools: ToolDescription[] };
  reply(body: JsonObject): ReplySoFar;
  /** `done` says whether the stream had a `[DONE]` line. */
  stream(events: JsonObject[], done: boolean): ReplySoFar;
}

export function emptyReading(): ReplySoFar {
  return { text: '', reasoning: '', toolCalls: [], stop: null, usage: null, reportedCost: null, error: null };
}
