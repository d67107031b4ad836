import { MustfailError } from '../harness/base/error.js';
import { isObject, tryParse } from '../harness/base/json.js';
import { readReply } from './read.js';
import { createRelay } from './recorder.js';
import type { Endpoint, Exchange, Wire } from './types.js';
import { isTransient } from './upstream/failure.js';

const PROBE_TIMEOUT_MS = 15_000;
const PROBE_STALL_MS = 5000;

/** Which of `chat` and `messages` an endpoint speaks. `responses` is listed only for OpenAI's own API. */
export async function spokenWires(endpoint: Endpoint, model: string): Promise<Wire[]> {
  const hosted = hostedWires(endpoint, model);
  if (hosted) return hosted;
  const recorder = await createRelay({ endpoint, maxAttempts: 3, stallMs: PROBE_STALL_MS });
  try {
    // No API allows this temperature, so the request is refused before anything is generated. A server that checks
    // nothing writes one token.
    const body = JSON.stringify({ model, messages: [{ role: 'user', content: '.' }], max_tokens: 1, temperature: 99 });
    const probe = async (wire: Wire): Promise<{ last: Exchange; fatal: Error | undefined }> => {
      const channel = recorder.open();
      const attempts = await channel.send({ wire, body, signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) });
      return { last: attempts.at(-1) as Exchange, fatal: channel.fatal };
    };
    const probes = await Promise.all([probe('chat'), probe('messages')]);
    const spoken = probes.filter(({ last }) => isSpoken(last)).map(({ last }) => last.wire);
    if (spoken.length > 0) return spoken;
    const [chat] = probes;
    const refused = probes.find(({ last }) => last.response?.status === 401) ?? chat;
    // An endpoint in trouble cannot say what it speaks. Nearly all speak chat, and the first real call will tell.
    const troubled = isTransient(chat.last) || chat.last.failure?.kind === 'abandoned';
    if (troubled && chat.last.failure?.kind !== 'unreachable') return ['chat'];
    throw refused.fatal ?? speaksNeither(chat.last);
  } finally {
    await recorder.close();
  }
}

/** What a maker's own API speaks, which needs no asking. Neither serves the other's models, so with both keys the name decides. */
export function hostedWires({ baseUrl, keys = {} }: Endpoint, model: string): Wire[] | undefined {
  if (baseUrl !== undefined)
    return /(^|\.)api\.openai\.com$/.test(new URL(baseUrl).hostname) ? ['chat', 'responses'] : undefined;
  if (keys.anthropic && (!keys.openai || model.startsWith('claude'))) return ['messages'];
  return keys.openai ? ['chat', 'responses'] : [];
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
