import type { ReadExchange } from '../../../ledger/run/calls.js';
import type { Block, Step } from '../page.js';
import { fold, note, quote } from './blocks.js';

/** Tells exchanges in turn. Each request repeats the conversation, so a prompt is told only when it is new. */
export function modelTurns(scripted: boolean): (exchange: ReadExchange) => Step[] {
  const told = new Set<string>();
  return (exchange) => {
    const prompts = exchange.request.messages.filter(
      ({ role, text }) => (role === 'system' || role === 'user') && !told.has(text),
    );
    for (const { text } of prompts) told.add(text);
    const blocks = prompts.map(({ role, text }) => quote(role === 'system' ? 'System' : 'User', text));
    return [...(blocks.length > 0 ? [{ title: 'Prompt', blocks }] : []), turnOf(exchange, scripted)];
  };
}

function turnOf({ exchange, reply }: ReadExchange, scripted: boolean): Step {
  const { call, attempt, label, injected } = exchange;
  const { text, reasoning, toolCalls, stop, usage, error } = reply;
  const asides = [
    scripted && 'scripted',
    label,
    attempt > 1 && `attempt ${attempt}`,
    usage && `${usage.input} tokens in, ${usage.output} out`,
    `stop: ${stop}`,
  ];
  const blocks: (Block | undefined | '' | null)[] = [
    injected && note(`The recorder injected this reply: ${injected}.`),
    reasoning && fold('Reasoning', [quote('', reasoning)]),
    text && quote('', text),
    ...toolCalls.map(({ name, arguments: given }) => quote('', `${name}(${given === '{}' ? '' : given})`)),
    error && note(error, 'unsure'),
  ];
  return {
    title: `Model turn ${call}`,
    aside: asides.filter(Boolean).join(' · '),
    mark: stop === 'end' || stop === 'tool_calls' ? undefined : 'unsure',
    blocks: blocks.filter((block) => !!block),
  };
}
