// Grids of earlier formats. A ledger holds the digests of its plan and traces and may be signed, so those cannot be rewritten,
// and its figures must derive by the rules that it was made with.

import type { Plan, PlannedCell, Trace } from '../../ledger/types.js';
import type { ChannelOptions, ModelReply } from '../../recorder/types.js';
import { digestJson } from '../base/digest.js';
import { isObject, type Json, type JsonObject } from '../base/json.js';

/**
 * A cell that was planned in format 1 keeps that entry for as long as its sources are the same. The entry lists no
 * files, and has the guards that were then the default, so planning it anew would make its runs look out of date.
 */
export function keepingOldCells(plan: Plan, held: readonly Plan[]): Plan {
  const asInFormat1 = (of: Plan, { files: _f, inline: _i, guards: _g, ...cell }: PlannedCell): string =>
    digestJson([cell, of.tasks[cell.task] ?? null]);
  const cells = plan.cells.map((cell) => {
    const [entry] = held.flatMap((old) =>
      old.cells.filter((each) => each.name === cell.name && asInFormat1(old, each) === asInFormat1(plan, cell)),
    );
    return entry && !entry.files ? entry : cell;
  });
  return { ...plan, cells };
}

/** Format 1 counted against the model a run that the infrastructure had ended. */
export function wasCutShort({ start, end }: Trace): boolean {
  return end.infrastructure === true && start.format > 1;
}

/** Format 1 left out the thinking that shows only in a provider's total. */
export function replyAsCountedIn({ start }: Trace, reply: ModelReply): ModelReply {
  if (start.format > 1 || !reply.usage?.unlisted) return reply;
  const { output, reasoning, unlisted } = reply.usage;
  return {
    ...reply,
    usage: { ...reply.usage, output: output - unlisted.output, reasoning: reasoning - unlisted.reasoning },
  };
}

/** For a replay: turns today's request into the one that this trace would hold, if they differ. */
export function requestsAsSentIn({ start }: Trace): ChannelOptions['asEarlier'] {
  return start.format === 1 && start.framework === 'openai' ? withBareReplies : undefined;
}

/** The plain OpenAI loop sent back only these fields of the model's message. */
function withBareReplies(body: JsonObject): JsonObject {
  const bare = (message: Json): Json =>
    isObject(message) && message.role === 'assistant'
      ? Object.fromEntries(Object.entries(message).filter(([key]) => ['role', 'content', 'tool_calls'].includes(key)))
      : message;
  return Array.isArray(body.messages) ? { ...body, messages: body.messages.map(bare) } : body;
}

/** Format 2 blamed the verifier for an artifact that was good where it was verified, and was sent for another record. */
export function tellsContextsApart({ start }: Trace): boolean {
  return start.format > 2;
}
