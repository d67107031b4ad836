import type { Model, ModelCall } from '../../recorder/types.js';
import { promptFor } from './prompts.js';
import { readReplies } from './replies.js';
import {
  type DeliberateOptions,
  type DeliberationContext,
  type DeliberationRecord,
  type RecordedCall,
  type Replies,
  ROLES,
  type Role,
} from './types.js';

/** Room for a model that reasons before it replies. */
const DEFAULT_MAX_TOKENS = 4096;

/** Asks each role in turn. It judges nothing, which is the gate's job, and stops only when a call gives no reply. */
export async function askRoles(
  model: Model,
  { question, evidence, models, maxTokens = DEFAULT_MAX_TOKENS, signal }: DeliberateOptions,
): Promise<{ record: DeliberationRecord; context: DeliberationContext }> {
  const matter = { question: wellFormed(question), evidence: evidence.map(wellFormed) };
  const earlier = model.calls().length;
  const replies: Replies = { producer: null, challenger: null, critic: null, synthesizer: null };
  const truncatedCalls: Role[] = [];
  let failure: string | null = null;
  for (const role of ROLES) {
    const prompt = promptFor(role, matter, replies);
    const { reply } = await model.ask({ prompt, label: role, model: models?.[role], maxTokens, signal });
    if (reply.stop === 'failed' || (reply.stop === 'cut_off' && reply.text === '')) {
      failure = wellFormed(`The ${role}'s call failed: ${reply.error ?? 'No reply arrived.'}`);
      break;
    }
    if (reply.stop === 'length' || reply.stop === 'cut_off') truncatedCalls.push(role);
    replies[role] = wellFormed(reply.text);
  }
  return {
    record: { format: 1, replies, ...readReplies(replies), truncatedCalls, failure },
    context: { format: 1, ...matter, calls: model.calls().slice(earlier).map(recorded) },
  };
}

function recorded({ label, request, reply, cost }: ModelCall): RecordedCall {
  return {
    role: label,
    model: request.model,
    request: wellFormed(request.messages.map(({ text }) => text).join('\n\n')),
    reply: wellFormed(reply.text),
    stop: reply.stop,
    tokens: reply.usage && { input: reply.usage.input, output: reply.usage.output },
    cost,
  };
}

/** A reply can be cut in the middle of a character, and canonical JSON has no spelling for half of one. */
function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, '\ufffd');
}
