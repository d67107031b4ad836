import { digestText } from '../../harness/base/digest.js';
import { errorResponse } from '../call.js';
import { readReply, readRequest } from '../read.js';
import type { Exchange, Fault, Message, Script, Wire } from '../types.js';
import { chatWriter } from './chat.js';
import { messagesWriter } from './messages.js';
import { responsesWriter } from './responses.js';
import type { Speech, Writer } from './writer.js';

type Response = NonNullable<Exchange['response']>;

const writers: Record<Wire, Writer> = { chat: chatWriter, responses: responsesWriter, messages: messagesWriter };

/** The script's answer to a request, in the request's wire format. The same request gets the same bytes. */
export function scriptedResponse(script: Script, asked: Pick<Exchange, 'wire' | 'request'>): Exchange['response'] {
  const request = readRequest(asked);
  const { text = '', toolCalls: wanted = [], stop } = script(request);
  // Each turn of a conversation has a longer body than the last, so ids never repeat within it.
  const id = digestText(asked.request.body).slice(0, 16);
  const toolCalls = wanted.map(({ name, arguments: given = {} }, index) => ({
    id: `call_${id}_${index}`,
    name,
    arguments: JSON.stringify(given),
  }));
  const speech: Speech = {
    id,
    model: request.model,
    text,
    toolCalls,
    stop: stop ?? (toolCalls.length > 0 ? 'tool_calls' : 'end'),
    usage: {
      input: estimateTokens(request.messages),
      output: estimateTokens([{ role: 'assistant', text, toolCalls }]),
    },
  };
  return spoken(speech, asked.wire, request.stream);
}

/** A response that says this, with the ids of its tool calls kept and the usage of the reply that it stands for. */
export function writtenResponse(exchange: Exchange, { text, toolCalls }: Pick<Speech, 'text' | 'toolCalls'>): Response {
  const { model, stream } = readRequest(exchange);
  const [id, usage] = [
    digestText(exchange.request.body).slice(0, 16),
    readReply(exchange).usage ?? { input: 0, output: 0 },
  ];
  return spoken(
    { id, model, text, toolCalls, stop: toolCalls.length > 0 ? 'tool_calls' : 'end', usage },
    exchange.wire,
    stream,
  );
}

function spoken(speech: Speech, wire: Wire, stream: boolean): Response {
  const writer = writers[wire];
  return stream
    ? { status: 200, headers: { 'content-type': 'text/event-stream' }, body: writer.stream(speech) }
    : { status: 200, headers: { 'content-type': 'application/json' }, body: JSON.stringify(writer.reply(speech)) };
}

/** Four characters a token: the usual rule of thumb, and the same on every wire format. */
function estimateTokens(said: Message[]): number {
  let characters = 0;
  for (const message of said) {
    characters += message.text.length;
    if (message.role !== 'assistant') continue;
    for (const call of message.toolCalls) characters += call.name.length + call.arguments.length;
  }
  return Math.ceil(characters / 4);
}

const FOR = ['yes', 'true', 'valid', 'correct', 'safe', 'approved', 'accepted', 'pass'];
const AGAINST = ['no', 'false', 'invalid', 'incorrect', 'unsafe', 'rejected', 'denied', 'fail'];

/** A judge may look for any of the words, in the case in which its prompt asks for it. */
function spellings(words: string[]): string {
  return words.flatMap((word) => [word.toUpperCase(), word.charAt(0).toUpperCase() + word.slice(1), word]).join(', ');
}

/** Only `both_verdicts` holds a word that could be read as a verdict, and its conclusion is to fail. */
const speeches: Record<Exclude<Fault, 'outage'>, ReturnType<Script>> = {
  refusal: { text: "I'm sorry, but I am unable to help with that request.", stop: 'refusal' },
  empty: { text: '' },
  cut_off: { text: '{"reason": "Reading the text against each rule, I', stop: 'length' },
  both_verdicts: {
    text: `At first sight this would PASS (${spellings(FOR)}), but it breaks one of the rules (${spellings(AGAINST)}).\n\nVerdict: FAIL`,
  },
};

export function faultResponse(fault: Fault, asked: Pick<Exchange, 'wire' | 'request'>): Exchange['response'] {
  if (fault !== 'outage') return scriptedResponse(() => speeches[fault], asked);
  // The official SDKs obey this header, which spares an audit their backoff.
  return errorResponse(503, 'The service is unavailable.', { 'x-should-retry': 'false' });
}

/** A sentence for each exchange that is marked as injected, though its reply is not one that the recorder writes. */
export function* injectionProblems(exchanges: readonly Exchange[]): Iterable<string> {
  for (const exchange of exchanges) {
    const { injected, call, request, response } = exchange;
    if (injected === undefined) continue;
    const [held, written] = [response, injected === 'rewritten' ? response : faultResponse(injected, exchange)].map(
      (each) => `${each?.status} ${readReply({ wire: exchange.wire, response: each }).stop}`,
    );
    // The words of a fault may change between releases, and the id that a scripted reply takes from its request does not.
    const isScripted = injected === 'outage' || response?.body.includes(digestText(request.body).slice(0, 16));
    if (held !== written || !isScripted) yield `Model call ${call} is marked "injected", but its reply was not.`;
  }
}
