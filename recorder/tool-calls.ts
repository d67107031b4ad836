import { eventsOf, readReply, readRequest } from './read.js';
import { object, objects } from './readers/fields.js';
import type { Exchange } from './types.js';

/** The ways in which models write a call, each up to where the tool's name stands. */
const OPENINGS = [
  /["'](?:name|tool|function|tool_name)["']\s*:\s*["']/,
  /<function[= ](?:name=["']?)?|<invoke name=["']/,
  /(?:<[^<>]{0,20}(?:tool|function).(?:call|sep)[^<>]{0,20}>|\[TOOL_CALLS\]|<\|python_tag\|>|```tool_code)[\s[]*(?:call:|print\(|functions\.)?/,
  /to=functions\.|^\s*\[(?=[\w-]+\()/,
];
const CALL = new RegExp(`(?:${OPENINGS.map(({ source }) => source).join('|')})([\\w-]+)`, 'g');

/**
 * How the replies called the tools that were offered. A server with no parser for its model's way of writing a call
 * passes the call on as `text`, and the agent takes it for the answer.
 */
export function toolCallForm(exchanges: readonly Exchange[]): 'parsed' | 'text' | undefined {
  let form: 'text' | undefined;
  for (const exchange of exchanges) {
    const { text, toolCalls } = readReply(exchange);
    if (toolCalls.length > 0) return 'parsed';
    const named = [...text.matchAll(CALL)].map(([, name]) => name);
    if (named.length > 0 && readRequest(exchange).tools.some(({ name }) => named.includes(name))) form = 'text';
  }
  return form;
}

/** Whether a reply streams tool calls with no `index`, as Gemini does. Some frameworks pass over such calls in silence. */
export function streamsCallsUnindexed({ response }: Exchange): boolean {
  const [events] = eventsOf(response?.body ?? '');
  const calls = events
    .flatMap(({ choices }) => objects(choices))
    .flatMap(({ delta }) => objects(object(delta).tool_calls));
  return calls.length > 0 && calls.every(({ index }) => typeof index !== 'number');
}
