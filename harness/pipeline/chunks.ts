// Joins the calls by which a program streams one artifact to a sink, so that no chunk is judged alone.
import type { HookCall } from '../../ledger/pipeline/types.js';
import { canonicalJson } from '../base/digest.js';

const SENTENCE_END = /[.!?…。！？]["'”’)]*\s*$/;

interface Streaming {
  /** What the model wrote and what the verifier was given. A stream spells out one of these. */
  texts: readonly string[];
  /** Whether a piece could be a delivery of its own. The untouched run decides that for the others. */
  standsAlone(call: HookCall): boolean;
  /** Whether the program wrote a piece itself, as it does a greeting or a signature. */
  isFrame(call: HookCall): boolean;
}

/** `calls` are those of one sink. The first of a stream gets the whole artifact, and the others point to it. */
export function joinChunks(calls: readonly HookCall[], { texts, standsAlone, isFrame }: Streaming): void {
  const wholes = texts.map(withoutSpace);
  const belong = (one: HookCall, other: HookCall | undefined): other is HookCall =>
    other !== undefined && !other.partOf && !other.chunks && contextOf(one) === contextOf(other);

  for (let start = 0; start < calls.length; start++) {
    const first = calls[start] as HookCall;
    let [end, spelt, fitting] = [start, '', wholes];
    for (let next = calls[end]; belong(first, next); next = calls[++end]) {
      spelt += withoutSpace(next.bytes);
      fitting = fitting.filter((whole) => whole.includes(spelt));
      if (fitting.length === 0) break;
    }
    const pieces = calls.slice(start, end);
    const areSeveral = pieces.every(
      (piece) => standsAlone(piece) && (piece === pieces.at(-1) || SENTENCE_END.test(String(piece.bytes))),
    );
    if (pieces.length < 2 || areSeveral) continue;
    const frames = (call: HookCall | undefined): boolean => belong(first, call) && isFrame(call);
    while (frames(calls[start - 1])) start--;
    while (frames(calls[end])) end++;
    const [head, ...rest] = calls.slice(start, end) as [HookCall, ...HookCall[]];
    Object.assign(head, { bytes: [head, ...rest].map(({ bytes }) => bytes).join(''), chunks: rest.length + 1 });
    for (const piece of rest) Object.assign(piece, { partOf: head.id, bytes: undefined, context: undefined });
    start = end - 1;
  }
}

function contextOf({ context }: HookCall): string {
  return canonicalJson(context ?? null);
}

function withoutSpace(text = ''): string {
  return text.replace(/\s+/g, '');
}
