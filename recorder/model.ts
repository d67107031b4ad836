import type { JsonObject } from '../harness/base/json.js';
import { costOfReply, sumCosts } from './cost.js';
import { attemptsByCall, readReply, readRequest } from './read.js';
import type { Channel, Exchange, Model, ModelCall, Prices, Question, Wire } from './types.js';

/** The messages format has no default of its own. */
const DEFAULT_MAX_TOKENS = 4096;
/** The Responses API refuses a lower cap. */
const LEAST_RESPONSES_TOKENS = 16;

const bodies: Record<Wire, (model: string, question: Question) => Partial<JsonObject>> = {
  chat: (model, { system, prompt, maxTokens }) => ({
    model,
    messages: [...(system ? [{ role: 'system', content: system }] : []), { role: 'user', content: prompt }],
    // Many servers know only this name. One that wants the newer name says so, and is asked again.
    max_tokens: maxTokens,
  }),
  responses: (model, { system, prompt, maxTokens }) => ({
    model,
    instructions: system,
    input: prompt,
    max_output_tokens: maxTokens && Math.max(maxTokens, LEAST_RESPONSES_TOKENS),
    store: false,
  }),
  messages: (model, { system, prompt, maxTokens = DEFAULT_MAX_TOKENS }) => ({
    model,
    system,
    messages: [{ role: 'user', content: prompt }],
    max_tokens: maxTokens,
  }),
};

export function createModel(
  channel: Pick<Channel, 'send' | 'exchanges' | 'fatal'>,
  options: { name: string; wire: Wire; prices?: Prices },
): Model {
  const { name, wire, prices = { scripted: { input: 0, output: 0 } } } = options;

  /** A call that the recorder itself refuses, as on a replay that differs, leaves no exchange. */
  function unanswered(body: string, label: string | null): ModelCall {
    const reply = { ...readReply({ wire, response: null }), error: channel.fatal?.message ?? 'No reply arrived.' };
    return { label, request: readRequest({ wire, request: { path: '', body } }), reply, status: null, cost: 0 };
  }

  return {
    name,
    async ask(question) {
      const { label, signal, model = name } = question;
      const body = JSON.stringify(bodies[wire](model, question));
      const attempts = await channel.send({
        wire,
        body,
        cap: question.roomToReason ? 'grows' : 'fixed',
        label,
        signal,
      });
      return modelCalls(attempts, prices)[0] ?? unanswered(body, label ?? null);
    },
    calls: () => modelCalls(channel.exchanges, prices),
  };
}

/** What the callers saw: each call with the reply of its last attempt and the cost of them all. */
export function modelCalls(exchanges: readonly Exchange[], prices: Prices): ModelCall[] {
  return attemptsByCall(exchanges).map((attempts) => {
    const last = attempts.at(-1) as Exchange;
    const [request, reply] = [readRequest(last), readReply(last)];
    const costs = attempts.map((attempt) =>
      costOfReply(attempt, attempt === last ? reply : readReply(attempt), request.model, prices),
    );
    return { label: last.label ?? null, request, reply, status: last.response?.status ?? null, cost: sumCosts(costs) };
  });
}
