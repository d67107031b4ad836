import { type JsonObject, tryParse } from '../../harness/base/json.js';
import { CAP_NAMES } from '../params.js';
import { readReply, readRequest } from '../read.js';
import type { DirectCall, Exchange } from '../types.js';

/** The caps that are tried in turn when a model's reasoning leaves no room for its answer. */
const ROOMS = [4096, 25_000];
const OTHER_NAME = /max_completion_tokens|unsupported.{0,40}max_tokens|max_tokens.{0,40}(unsupported|not supported)/is;

type Cap = NonNullable<DirectCall['cap']>;

/** What an endpoint has shown about each model's output cap. It applies to our own questions, never to an agent's. */
export interface OutputCaps {
  /** The body with the cap that this model is known to need. */
  fit(body: string, cap: Cap): string;
  /** Whether the exchange showed that another cap is needed, so that the question is worth asking again. */
  learn(exchange: Exchange, cap: Cap): boolean;
}

export function createOutputCaps(): OutputCaps {
  const renamed = new Set<string>();
  const rooms = new Map<string, number>();
  return {
    fit(body, cap) {
      const request = tryParse(body) as JsonObject;
      const [model, name] = [String(request.model), CAP_NAMES.find((name) => name in request)];
      if (name === undefined) return body;
      const { [name]: given, ...rest } = request;
      const tokens = cap === 'grows' ? Math.max(Number(given), rooms.get(model) ?? 0) : given;
      return JSON.stringify({
        ...rest,
        [name === 'max_tokens' && renamed.has(model) ? 'max_completion_tokens' : name]: tokens,
      });
    },

    learn(exchange, cap) {
      const { model, maxTokens } = readRequest(exchange);
      const { stop, error, text, reasoning, usage } = readReply(exchange);
      if (maxTokens === null) return false;
      const refusal = stop === 'failed' ? (exchange.response?.body ?? '') : '';
      if (OTHER_NAME.test(refusal) && exchange.request.body.includes('"max_tokens":')) {
        renamed.add(model);
        return true;
      }
      const reasoned = reasoning !== '' || Boolean(usage?.reasoning) || /^\s*(<think>|$)/.test(text);
      // With too little room, OpenAI's reasoning models may answer with an error in place of an empty reply.
      const spent = stop === 'length' ? reasoned : error?.includes('model output limit was reached');
      const room = cap === 'grows' && spent ? ROOMS.find((room) => room > maxTokens) : undefined;
      if (room !== undefined) rooms.set(model, Math.max(room, rooms.get(model) ?? 0));
      return room !== undefined;
    },
  };
}
