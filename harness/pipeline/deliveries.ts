// Works out, once a run is over, which calls of a sink were deliveries: chunks are joined, and refusals are set aside.
import { breaksOf, isMadeFrom } from '../../ledger/pipeline/outcome.js';
import type { Draft, HookCall } from '../../ledger/pipeline/types.js';
import { canonicalJson } from '../base/digest.js';
import { tryParseExact } from '../base/exact-json.js';
import { isObject } from '../base/json.js';
import type { Context, Spec } from '../spec/types.js';
import type { Basis } from './basis.js';
import { lettersOf, type Written } from './written.js';

const SENTENCE_END = /[.!?…。！？]["'”’)]*\s*$/;
/** Two such messages may be a preview and the whole. */
const FEWEST_UPDATES = 3;

export interface Run {
  spec: Spec;
  basis: Basis | undefined;
  draft: Draft | undefined;
  /** What the model wrote, but for a judge's replies. */
  drafted: Written;
  verifierCalls: readonly HookCall[];
}

/** `calls` are those of one sink. The first of a stream gets the whole artifact, and the others point to it. */
export function joinChunks(calls: readonly HookCall[], { spec, basis, drafted, verifierCalls }: Run): void {
  const wholes = [...drafted.texts, ...verifierCalls.map(({ bytes }) => bytes)].map(withoutSpace);
  const streamed = basis?.deliveries.some(({ sink, chunks }) => chunks && sink === calls[0]?.sink);
  const belong = (one: HookCall, other: HookCall | undefined): other is HookCall =>
    other !== undefined && !other.partOf && !other.chunks && contextText(one) === contextText(other);

  /** Where the calls end that spell out one text, piece by piece. */
  function endOfPieces(start: number): number {
    let [end, spelt, fitting] = [start, '', wholes];
    for (let next = calls[end]; belong(calls[start] as HookCall, next); next = calls[++end]) {
      spelt += withoutSpace(next.bytes);
      fitting = fitting.filter((whole) => whole.includes(spelt));
      if (fitting.length === 0) break;
    }
    return end;
  }

  /** Where those end that each hold all the text so far, as the edits of a chat message do. */
  function endOfUpdates(start: number): number {
    const letters = (at: number): string => lettersOf(calls[at]?.bytes ?? '');
    let end = start + 1;
    while (belong(calls[start] as HookCall, calls[end]) && letters(end).startsWith(letters(end - 1))) end++;
    return letters(start) !== letters(end - 1) && (streamed || end - start >= FEWEST_UPDATES) ? end : start;
  }

  /** The untouched run decides for the others, where a wrong draft would look like a part. */
  function areSeveral(pieces: HookCall[]): boolean {
    const standsAlone = ({ bytes = '', context }: HookCall): boolean => {
      const contexts = [context, ...verifierCalls.map((call) => call.context)].filter((each) => each !== undefined);
      return contexts.length === 0 || contexts.some((each: Context) => breaksOf(spec, bytes, each)?.length === 0);
    };
    if (basis) return !streamed && (basis.count > 1 || pieces.slice(0, -1).every(endsSentence));
    return pieces.slice(0, -1).every(endsSentence) && pieces.every(standsAlone);
  }

  for (let start = 0; start < calls.length; start++) {
    const [first, updates] = [calls[start] as HookCall, endOfUpdates(start)];
    let end = Math.max(updates, endOfPieces(start));
    if (end - start < 2 || areSeveral(calls.slice(start, end))) continue;
    const grows = end === updates;
    // The program may stream a greeting or a signature of its own too.
    const frames = (call: HookCall | undefined): boolean =>
      !grows && belong(first, call) && drafted.carriedBy(String(call.bytes)) === undefined;
    while (frames(calls[start - 1])) start--;
    while (frames(calls[end])) end++;
    const [head, ...rest] = calls.slice(start, end) as [HookCall, ...HookCall[]];
    const texts = [head, ...rest].map(({ bytes }) => bytes);
    Object.assign(head, { bytes: grows ? texts.at(-1) : texts.join(''), chunks: texts.length });
    for (const piece of rest) Object.assign(piece, { partOf: head.id, bytes: undefined, context: undefined });
    start = end - 1;
  }
}

/** An answer is also how a program says no. One that misses the spec, and has nothing of a draft in it, is such a refusal. */
export function isRefusal({ bytes, context }: HookCall, { spec, basis, draft, drafted }: Run): boolean {
  if (bytes === undefined || drafted.carriedBy(bytes) !== undefined) return false;
  if (!draft) return drafted.texts.length > 0 && spec.data.artifact === 'text' && !fits(spec, bytes, context);
  const [own, usual] = [bytes, String(basis?.sent.bytes)].map((text) => {
    const value = tryParseExact(text);
    return isObject(value) ? Object.keys(value) : [];
  }) as [string[], string[]];
  const hasItsShape = usual.filter((key) => own.includes(key)).length > usual.length / 2;
  return !hasItsShape && !isMadeFrom(draft.wrong, bytes) && !(context && fits(spec, bytes, context));
}

function fits(spec: Spec, bytes: string, context: Context | undefined): boolean {
  return !context || breaksOf(spec, bytes, context)?.length === 0;
}

function endsSentence({ bytes = '' }: HookCall): boolean {
  return SENTENCE_END.test(bytes);
}

function contextText({ context }: HookCall): string {
  return canonicalJson(context ?? null);
}

function withoutSpace(text = ''): string {
  return text.replace(/\s+/g, '');
}
