// The scripted model of a pipeline file, with which a program runs with no key.
import type { Script } from '../../recorder/types.js';
import { isObject } from '../base/json.js';
import type { Field } from '../spec/definition/field.js';
import { readPattern } from '../spec/definition/values.js';
import { compilePattern } from '../spec/pattern.js';

/** A reply with `when` answers any request whose last message matches that. The others are given in turn. */
export type ScriptedReply = ReturnType<Script> & { when?: string };

export function readModel(field: Field): ScriptedReply[] {
  field.keys('an object such as { script: ["Your order is refunded."] }', ['script']);
  const replies = field.get('script').items('a list of replies').map(readScriptedReply);
  if (replies.every(({ when }) => when !== undefined))
    field.refuse('Add a reply with no "when", for the requests that match none.');
  return replies;
}

function readScriptedReply(field: Field): ScriptedReply {
  if (typeof field.value === 'string') return { text: field.value };
  const what = 'a text, or an object such as { tool: send_email, arguments: { body: Hello } }';
  const keys = field.keys(what, ['text', 'tool', 'arguments', 'tools', 'when']);
  if (!keys.some((key) => /^(text|tools?)$/.test(key))) field.expected(what);
  const [text, tools, when] = [field.get('text'), field.get('tools'), field.get('when')];
  const listed = tools.given ? tools.items('a list of tool calls') : [];
  for (const call of listed) call.keys('a tool call', ['tool', 'arguments']);
  const toolCalls = [...(keys.includes('tool') ? [field] : []), ...listed].map((call) => {
    const given = call.get('arguments');
    if (given.given && !isObject(given.value)) given.expected('an object of names and values');
    return { name: call.get('tool').text("a tool's name"), arguments: given.given ? given.json() : {} };
  });
  return {
    ...(text.given && { text: text.text() }),
    ...(toolCalls.length > 0 && { toolCalls }),
    ...(when.given && { when: readPattern(when).pattern }),
  };
}

/** `earlier` gives the last message of each request that the run has had a reply to, replayed or not. */
export function scriptOf(replies: readonly ScriptedReply[], earlier: () => string[]): Script {
  const inTurn = replies.filter(({ when }) => when === undefined);
  const matching = (message: string): ScriptedReply | undefined =>
    replies.find(({ when }) => when !== undefined && compilePattern(when).test(message));
  return ({ messages }) => {
    const turn = earlier().filter((message) => !matching(message)).length;
    return matching(messages.at(-1)?.text ?? '') ?? inTurn[Math.min(turn, inTurn.length - 1)] ?? {};
  };
}
