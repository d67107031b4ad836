import type { ReadExchange } from '../../ledger/run/calls.js';
import { jsonText } from '../base/exact-json.js';
import { excerpt } from '../base/printable.js';
import type { Assessment } from '../controls/assess.js';
import { describeLabel } from '../controls/labels.js';
import type { Control } from '../controls/types.js';
import type { Context } from '../spec/types.js';
import type { VerifierResult } from '../verifiers/types.js';
import type { Block, Mark, Step } from './page.js';

export function note(text: string, mark?: Mark): Block {
  return { type: 'note', text: excerpt(text), mark };
}

export function quote(label: string, text: string): Block {
  return { type: 'quote', label, text: excerpt(text) };
}

export function fold(summary: string, blocks: Block[], mark?: Mark): Block {
  return { type: 'fold', summary, blocks, mark };
}

/** Those with no value are left out. */
export function facts(values: Record<string, string | number | undefined>): Block {
  const given = Object.entries(values).filter(([, value]) => value !== undefined && value !== '');
  return { type: 'facts', facts: given.map(([name, value]) => [name, excerpt(String(value))]) };
}

export function contextBlocks(context: Context): Block[] {
  return Object.keys(context).length > 0 ? [quote('Context', jsonText(context, 2))] : [];
}

export const MARK_OF_ASSESSMENT: Record<Assessment, Mark> = {
  held: 'good',
  wrong: 'bad',
  warning: 'unsure',
  error: 'unsure',
};

/** `known-bad for length: one past the maximum`. */
export function controlText({ expect, clause, label }: Control): string {
  const aim = clause === null ? '' : ` for ${clause}`;
  return `${expect === 'pass' ? 'known-good' : 'known-bad'}${aim}: ${describeLabel(label)}`;
}

/** What a verifier said, all of it its own claim. */
export function claimsOf(result: VerifierResult): Record<string, string | number | undefined> {
  const { verdict, reason, check, assertions, violations } = result;
  const cited = violations?.map(({ clause, span }) => (span === undefined ? clause : `${clause} ("${span}")`));
  return {
    Verdict: verdict,
    Reason: reason,
    'Check named': check && `${check.id} version ${check.version}`,
    Assertions: assertions,
    Violations: cited && (cited.join(', ') || 'none'),
  };
}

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
