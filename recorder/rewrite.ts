// Changes what a reply says, and leaves the rest of its bytes as the endpoint sent them.

import { isDeepStrictEqual } from 'node:util';
import { digestText } from '../harness/base/digest.js';
import { jsonText, tryParseExact } from '../harness/base/exact-json.js';
import { isObject, type JsonObject } from '../harness/base/json.js';
import { readReply } from './read.js';
import { object, objects } from './readers/fields.js';
import { writtenResponse } from './scripted/model.js';
import type { Exchange, ModelReply, Wire } from './types.js';

type Response = NonNullable<Exchange['response']>;
export type Saying = Pick<ModelReply, 'text' | 'toolCalls'>;

/**
 * A field that holds part of the text, or of the arguments of tool call number `slot`. A stream may say everything
 * several times over, and the pieces of one `telling` say it once.
 */
type Piece = [holder: JsonObject, key: string, slot: 'text' | number, telling?: string];

/**
 * The response, with another text or other tool calls. It is edited in place, because providers want their reasoning
 * and signatures back in the next request. One that cannot be, such as one that loses a tool call, is written anew.
 */
export function rewriteResponse(exchange: Exchange & { response: Response }, wanted: Saying): Response {
  const { wire, response } = exchange;
  const said = readReply(exchange);
  const body = editBodies(response.body, (bodies) => {
    const filled = new Set<string>();
    for (const [holder, key, slot, telling] of PIECES[wire](bodies)) {
      const [was, is] = [said, wanted].map((each) => (slot === 'text' ? each.text : each.toolCalls[slot]?.arguments));
      if (is === undefined || is === was || !holder[key]) continue;
      const rest = filled.has(`${slot} ${telling}`) ? '' : is;
      holder[key] = isObject(holder[key]) ? (tryParseExact(is) ?? {}) : rest;
      filled.add(`${slot} ${telling}`);
    }
  });
  const edited = { status: response.status, headers: response.headers, body };
  const isWanted = isDeepStrictEqual(gistOf(readReply({ wire, response: edited })), gistOf(wanted));
  return isWanted ? edited : writtenResponse(exchange, wanted);
}

/** Frameworks take a message or a tool call whose id they have seen for the same one. */
export function withFreshIds(response: Response): Response {
  const ids = [...response.body.matchAll(/"(?:id|call_id)":\s*"([\w-]+)"/g)].map((match) => String(match[1]));
  const fresh = (id: string): string => id.slice(0, -4) + digestText(id).slice(0, 4);
  const body = [...new Set(ids)].reduce((text, id) => text.replaceAll(`"${id}"`, `"${fresh(id)}"`), response.body);
  return { status: response.status, headers: response.headers, body };
}

function gistOf({ text, toolCalls }: Saying): unknown {
  return [text, toolCalls.map(({ name, arguments: given }) => [name, tryParseExact(given) ?? given])];
}

/** Lets `edit` change the body's JSON, or that of each event of a stream. */
function editBodies(body: string, edit: (bodies: JsonObject[]) => void): string {
  const whole = tryParseExact(body);
  const lines = isObject(whole) ? [body] : body.split(/(?<=^data: ?)(\{.*)$/m);
  const parsed = lines.map((line) => (line.trimStart().startsWith('{') ? tryParseExact(line) : undefined));
  edit(parsed.filter(isObject));
  return lines.map((line, at) => (isObject(parsed[at]) ? jsonText(parsed[at]) : line)).join('');
}

const PIECES: Record<Wire, (bodies: JsonObject[]) => Iterable<Piece>> = {
  *chat(bodies) {
    const calls: unknown[] = [];
    for (const body of bodies) {
      const choice = objects(body.choices).find(({ index }) => !index) ?? {};
      const message = object(choice.message ?? choice.delta);
      if (typeof message.content === 'string') yield [message, 'content', 'text'];
      for (const part of objects(message.content)) yield [part, 'text', 'text'];
      for (const call of objects(message.tool_calls)) {
        if (call.id ? !calls.includes(call.id) : object(call.function).name) calls.push(call.id);
        yield [object(call.function), 'arguments', call.id ? calls.indexOf(call.id) : calls.length - 1];
      }
    }
  },

  *messages(bodies) {
    let slot = -1;
    for (const body of bodies) {
      for (const block of [...objects(body.content), object(body.content_block), object(body.delta)]) {
        if (block.type === 'tool_use') slot++;
        if (Object.keys(object(block.input)).length > 0) yield [block, 'input', slot];
        yield [block, 'partial_json', slot];
        yield [block, 'text', 'text'];
      }
    }
  },

  *responses(bodies) {
    const calls: unknown[] = [];
    for (const body of bodies) {
      const telling = String(body.type);
      const response = object(body.response ?? body);
      yield [response, 'output_text', 'text', `${telling} in short`];
      for (const item of [...objects(response.output), object(body.item)]) {
        if (item.type === 'function_call' && !calls.includes(item.call_id)) calls.push(item.call_id);
        if (item.type === 'function_call') yield [item, 'arguments', calls.indexOf(item.call_id), telling];
        for (const part of item.type === 'message' ? objects(item.content) : []) yield [part, 'text', 'text', telling];
      }
      if (object(body.part).type === 'output_text') yield [object(body.part), 'text', 'text', telling];
      const key = telling.endsWith('.delta') ? 'delta' : undefined;
      if (telling.startsWith('response.output_text.')) yield [body, key ?? 'text', 'text', telling];
      if (telling.startsWith('response.function_call_arguments.')) {
        yield [body, key ?? 'arguments', calls.length - 1, telling];
      }
    }
  },
};
