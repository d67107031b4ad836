import { MustfailError } from '../harness/base/error.js';
import { isObject, tryParse } from '../harness/base/json.js';
import { makerOf } from './endpoint.js';
import { readReply } from './read.js';
import { createRelay } from './recorder.js';
import { isRefused, lacksChat } from './refusal.js';
import type { Endpoint, Exchange, Wire } from './types.js';
import { isTransient } from './upstream/failure.js';

const PROBE_TIMEOUT_MS = 15_000;
const PROBE_STALL_MS = 5000;

interface Probe {
  last: Exchange;
  fatal: Error | undefined;
}

/** Which of `chat` and `messages` an endpoint speaks. `responses` is listed only for OpenAI's own API. */
export async function spokenWires(endpoint: Endpoint, model: string): Promise<Wire[]> {
  const hosted = hostedWires(endpoint, model);
  if (hosted) return hosted;
  const probes = await Promise.all([probe(endpoint, model, 'chat'), probe(endpoint, model, 'messages')]);
  const spoken = probes.filter(({ last }) => isSpoken(last)).map(({ last }) => last.wire);
  if (spoken.length > 0) return spoken;
  const [chat] = probes;
  const asking = probes.filter(({ last }) => last.response?.status === 401);
  const refused = (chat.last.response && lacksChat(chat.last.response) ? asking.at(-1) : asking[0]) ?? chat;
  // An endpoint in trouble cannot say what it speaks. Nearly all speak chat, and the first real call will tell.
  const troubled = isTransient(chat.last) || chat.last.failure?.kind === 'abandoned';
  if (troubled && chat.last.failure?.kind !== 'unreachable') return ['chat'];
  throw refused.fatal ?? speaksNeither(chat.last);
}

/** An unconfirmed key is offered only to an endpoint that has the wire format, and will not answer without a key. */
async function probe(endpoint: Endpoint, model: string, wire: Wire): Promise<Probe> {
  if (endpoint.doubts?.[makerOf(wire)] !== 'unconfirmed') return send(endpoint, model, wire);
  const keyless = await send({ baseUrl: endpoint.baseUrl }, model, wire);
  const { response } = keyless.last;
  if (!response || (wire === 'chat' && lacksChat(response))) return keyless;
  const wantsKey = [401, 403].includes(response.status) || (isRefused({ response }) && /key|auth/i.test(response.body));
  return wantsKey ? send(endpoint, model, wire) : keyless;
}

async function send(endpoint: Endpoint, model: string, wire: Wire): Promise<Probe> {
  const recorder = await createRelay({ endpoint, maxAttempts: 3, stallMs: PROBE_STALL_MS });
  try {
    // No API allows this temperature, so the request is refused before anything is generated. A server that checks
    // nothing writes one token.
    const body = JSON.stringify({ model, messages: [{ role: 'user', content: '.' }], max_tokens: 1, temperature: 99 });
    const channel = recorder.open();
    const attempts = await channel.send({ wire, body, signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
    return { last: attempts.at(-1) as Exchange, fatal: channel.fatal };
  } finally {
    await recorder.close();
  }
}

/** What a maker's own API speaks, which needs no asking. Neither serves the other's models, so with both keys the name decides. */
export function hostedWires({ baseUrl, keys = {}, doubts = {} }: Endpoint, model: string): Wire[] | undefined {
  if (baseUrl !== undefined) {
    const { hostname } = new URL(baseUrl);
    if (hostname === 'api.anthropic.com') return ['messages'];
    return /(^|\.)api\.openai\.com$/.test(hostname) ? ['chat', 'responses'] : undefined;
  }
  // A withheld key counts, so that the first call is refused with the reason.
  const { openai, anthropic } = { ...doubts, ...keys };
  if (anthropic && (!openai || model.startsWith('claude'))) return ['messages'];
  return openai ? ['chat', 'responses'] : [];
}

function isSpoken({ wire, response }: Exchange): boolean {
  if (!response) return false;
  if (response.status === 400 || response.status === 422) return wire === 'chat' || isObject(tryParse(response.body));
  if (response.status >= 300) return false;
  // Some servers answer every path in one format, so the shape decides, not the status.
  return wire === 'chat' ? response.body.includes('"choices"') : /"type":\s*"message(_start)?"/.test(response.body);
}

function speaksNeither(chat: Exchange): MustfailError {
  const reason = readReply(chat).error?.replace(/\.$/, '');
  return new MustfailError(
    'endpoint',
    `The endpoint answers neither chat completions nor messages. ${reason}. Check --model and --base-url.`,
  );
}
