import { createParser } from 'eventsource-parser';
import { isObject, type JsonObject, tryParse } from '../harness/base/json.js';
import { chat } from './readers/chat.js';
import { amount, errorOf, object, string } from './readers/fields.js';
import { messages } from './readers/messages.js';
import { emptyReading, type Reader, type ReplySoFar } from './readers/reader.js';
import { responses } from './readers/responses.js';
import type { Exchange, ModelReply, ModelRequest, Wire } from './types.js';

const readers: Record<Wire, Reader> = { chat, responses, messages };

export function readRequest({ wire, request }: Pick<Exchange, 'wire' | 'request'>): ModelRequest {
  const body = object(tryParse(request.body));
  return {
    model: string(body.model),
    ...orElse(() => readers[wire].request(body), { messages: [], tools: [] }),
    stream: body.stream === true,
    maxTokens: amount(body.max_completion_tokens ?? body.max_output_tokens ?? body.max_tokens),
  };
}

export function readReply(exchange: Pick<Exchange, 'wire' | 'resource' | 'response' | 'failure'>): ModelReply {
  const { wire, resource, response, failure } = exchange;
  if (!response) {
    const stop = failure?.kind === 'abandoned' ? 'cut_off' : 'failed';
    return { ...emptyReading(), stop, error: failure?.message ?? 'No reply arrived.' };
  }
  const body = response.body.replace(/^\uFEFF/, '');
  if (response.status >= 300) return { ...emptyReading(), stop: 'failed', error: httpError(response.status, body) };

  const streamed = /^\s*(data:|event:|id:|retry:|:)/.test(body);
  const json = streamed ? undefined : tryParse(body);
  const whole = resource ? readResource : readers[wire].reply;
  const read = (): ReplySoFar => (streamed ? readers[wire].stream(...eventsOf(body)) : whole(object(json)));
  const reading = orElse(read, emptyReading());
  reading.reportedCost ??= amount(tryParse(response.headers['x-litellm-response-cost'] ?? 'null'));

  if (reading.error !== null || reading.stop === 'failed') {
    return { ...reading, stop: 'failed', error: reading.error ?? 'The endpoint marked its reply as failed.' };
  }
  if (reading.stop === null) {
    const unfinished = failure || streamed || (json === undefined && /^\s*(\{|$)/.test(body));
    return unfinished
      ? { ...reading, stop: 'cut_off', error: failure?.message ?? 'The reply stopped before its end.' }
      : { ...reading, stop: 'failed', error: `The body is not a ${resource ?? wire} reply: ${excerpt(body)}` };
  }
  // A caller may hang up once it has the whole reply. After any other failure its client raises an error.
  if (failure && failure.kind !== 'abandoned') return { ...reading, stop: 'cut_off', error: failure.message };
  return { ...reading, stop: reading.stop === 'end' && reading.toolCalls.length > 0 ? 'tool_calls' : reading.stop };
}

/** The attempts of each call, both in the order in which they began. */
export function attemptsByCall(exchanges: readonly Exchange[]): Exchange[][] {
  const calls = new Map<number, Exchange[]>();
  for (const exchange of exchanges.toSorted((a, b) => a.call - b.call || a.attempt - b.attempt)) {
    const attempts = calls.get(exchange.call);
    if (attempts) attempts.push(exchange);
    else calls.set(exchange.call, [exchange]);
  }
  return [...calls.values()];
}

/** How exchanges differ from what one channel records: a call's attempts count up from 1, and only a failure is retried. */
export function* numberingProblems(exchanges: readonly Exchange[]): Iterable<string> {
  for (const attempts of attemptsByCall(exchanges)) {
    const call = `Model call ${attempts[0]?.call}`;
    if (attempts.some(({ attempt }, index) => attempt !== index + 1)) {
      yield `${call} has attempts ${attempts.map(({ attempt }) => attempt).join(', ')}: a line was repeated or lost.`;
    } else if (attempts.slice(0, -1).some((attempt) => !['failed', 'cut_off'].includes(readReply(attempt).stop))) {
      yield `${call} was tried again after a whole reply, which the recorder never does.`;
    }
  }
}

/** Embeddings and models come as a list under `data`, and moderations under `results`. None has any output. */
function readResource({ data, results, usage, error }: JsonObject): ReplySoFar {
  const input = amount(object(usage).prompt_tokens ?? object(usage).total_tokens);
  return {
    ...emptyReading(),
    stop: Array.isArray(data ?? results) ? 'end' : null,
    usage: input === null ? null : { input, output: 0, cached: 0, reasoning: 0 },
    reportedCost: amount(object(usage).cost),
    error: errorOf(error),
  };
}

/** The JSON objects of a stream, and whether it had a `[DONE]` line. */
export function eventsOf(body: string): [events: JsonObject[], done: boolean] {
  const events: JsonObject[] = [];
  let done = false;
  const parser = createParser({
    onEvent({ data }) {
      if (data.startsWith('[DONE]')) done = true;
      else {
        const event = tryParse(data);
        if (isObject(event)) events.push(event);
      }
    },
  });
  // The SDKs also take a last event that lacks its blank line.
  parser.feed(`${body}\n\n`);
  return [events, done];
}

function httpError(status: number, body: string): string {
  const value = tryParse(body);
  // Gemini puts its error in a list, and OpenRouter keeps the words of the provider behind it apart from its own.
  const { error, message, detail } = object(Array.isArray(value) ? value[0] : value);
  const behind = string(object(object(error).metadata).raw);
  const own = orElse(() => errorOf(error ?? message ?? detail), null) ?? body;
  const reason = behind ? `${own}: ${errorOf(object(tryParse(behind)).error) ?? behind}` : own;
  return `HTTP ${status}${reason.trim() ? `: ${excerpt(reason)}` : ''}`;
}

function excerpt(text: string): string {
  return text.length > 400 ? `${text.slice(0, 400)}…` : text.trim();
}

/** JSON that parses can still be nested too deeply to be written out again. */
function orElse<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch (error) {
    if (error instanceof RangeError) return fallback;
    throw error;
  }
}
