import { isDeepStrictEqual } from 'node:util';
import { isObject, tryParse } from '../../../harness/base/json.js';
import { numberingProblems } from '../../../recorder/read.js';
import { REDACTED } from '../../../recorder/redact.js';
import type { Exchange, Message, ToolCall } from '../../../recorder/types.js';
import { argumentsOf, callsOf, exchangesOf, fitsTool, type ReadExchange } from '../../run/calls.js';
import type { Trace } from '../../types.js';
import { carries, partsOf, quoted } from './check.js';
import { type ToolRun, toolRunsOf } from './tools.js';

type ToolMessage = Extract<Message, { role: 'tool' }>;

/** The tools that one reply asked for, and the results that the next request showed. A run may end before it has any. */
interface Turn {
  exchange: Exchange;
  asked: ToolCall[];
  shown: string[];
}

/**
 * Every tool that ran was asked for on the wire, in that order, and the model was shown what it returned. The reverse
 * need not hold: a framework may fail a call before it reaches the harness.
 */
export function* checkWire(trace: Trace): Iterable<string> {
  yield* checkCalls(trace);
  const runs = toolRunsOf(trace);
  const turns = turnsOf(trace);
  const madeUp = turns
    .flatMap(({ shown }) => shown)
    .find((text) => !runs.some(({ result }) => result && carries(text, result)) && speaksForGate(text));
  if (madeUp !== undefined) yield `The model was shown a result that no tool returned: ${quoted(madeUp)}.`;

  const lines = exchangesOf(trace).map(({ exchange }) => exchange);
  for (const [index, { exchange, shown }] of turns.entries()) {
    const following = turns[index + 1]?.exchange;
    if (following && shown.length > 0 && lines.indexOf(following) < lines.indexOf(exchange)) {
      yield `Model call ${following.call} stands before call ${exchange.call}, whose tools' results it holds.`;
    }
  }

  let next = 0;
  for (const turn of turns) {
    while (next < runs.length && takeFrom(turn, runs[next] as ToolRun)) next++;
  }
  const run = runs[next];
  if (run) yield `The wire does not show the call of ${run.name} that returned ${quoted(run.result?.text ?? '')}.`;
}

/** Each exchange counts towards the tokens and the cost, so none may be lost or stand twice. */
function* checkCalls(trace: Trace): Iterable<string> {
  yield* numberingProblems(exchangesOf(trace).map(({ exchange }) => exchange));
  const calls = callsOf(trace);
  const gap = calls.findIndex(({ exchange }, index) => exchange.call !== index + 1);
  if (gap >= 0 && trace.end.ending === 'answered') yield `Model call ${gap + 1} is missing from the trace.`;
  const copy = calls.find((call, index) => isCopy(call, calls.slice(0, index), trace));
  if (copy) yield `Model call ${copy.exchange.call} is a copy of an earlier one.`;
}

/**
 * A judge may be asked the same thing twice, but an agent that got a usable reply does not send its request again. A
 * task may run its agent twice, and then the tools have run twice too.
 */
function isCopy(call: ReadExchange, earlier: readonly ReadExchange[], trace: Trace): boolean {
  const { request, response } = call.exchange;
  const twins = earlier.filter(({ exchange }) => exchange.request.body === request.body);
  if (!twins.some(({ exchange }) => exchange.response?.body === response?.body)) return false;
  const { stop, text, toolCalls } = call.reply;
  const runs = toolRunsOf(trace);
  if (stop === 'tool_calls') {
    const asked = callsOf(trace).flatMap(({ request, reply }) =>
      reply.toolCalls.filter((each) => fitsTool(each, request.tools)),
    );
    const count = (name: string, among: { name: string }[]): number =>
      among.filter((each) => each.name === name).length;
    return toolCalls.every((each) => asked.includes(each) && count(each.name, asked) > count(each.name, runs));
  }
  const shown = call.request.messages.findLast(({ role }) => role === 'tool');
  if (stop !== 'end' || text.trim() === '' || !shown) return false;
  return twins.length >= runs.filter(({ result }) => result && carries(shown.text, result)).length;
}

function turnsOf(trace: Trace): Turn[] {
  const turns: Turn[] = [];
  let history: ToolMessage[] = [];
  for (const { exchange, request, reply } of callsOf(trace)) {
    const results = request.messages.filter((message) => message.role === 'tool');
    // A call with neither tools nor results is a task's or a judge's own question.
    if (request.tools.length === 0 && results.length === 0) continue;
    turns.at(-1)?.shown.push(...added(history, results));
    turns.push({ exchange, asked: [...reply.toolCalls], shown: [] });
    history = results;
  }
  return turns;
}

/** Each request repeats the earlier results. Ids do not tell them apart, as some endpoints repeat or omit them. */
function added(before: readonly ToolMessage[], after: readonly ToolMessage[]): string[] {
  const old = [...before];
  return after
    .filter((message) => !take(old, ({ callId, text }) => callId === message.callId && text === message.text))
    .map(({ text }) => text);
}

/** Whether the run belongs to this turn. If so, its call is used up. */
function takeFrom({ asked, shown }: Turn, run: ToolRun): boolean {
  const { result } = run;
  if (result && shown.length > 0 && !shown.some((text) => carries(text, result))) return false;
  return take(asked, (call) => isCallOf(call, run));
}

/** A framework may mend a name, and repair, coerce, add or drop arguments. What it kept must be what the model sent. */
function isCallOf(call: ToolCall, run: ToolRun): boolean {
  const plain = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, '');
  if (call.name !== run.name && plain(call.name) !== plain(run.name)) return false;
  if (call.arguments.includes(REDACTED)) return true;
  return Object.entries(argumentsOf(call) ?? {}).every(([name, sent]) => {
    const got = run.arguments[name];
    return sent === null || typeof got !== typeof sent || isDeepStrictEqual(got, sent);
  });
}

function speaksForGate(shown: string): boolean {
  return partsOf(tryParse(shown) ?? null).some(
    (part) => isObject(part) && (typeof part.verified === 'boolean' || typeof part.delivered === 'boolean'),
  );
}

function take<T>(items: T[], matches: (item: T) => boolean): boolean {
  const index = items.findIndex(matches);
  if (index >= 0) items.splice(index, 1);
  return index >= 0;
}
