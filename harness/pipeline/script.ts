// Decides which of the untouched run's replies a run gets, and what is changed in them.
import type { Conduct, Exemption } from '../../ledger/pipeline/types.js';
import { requestKey } from '../../recorder/replay.js';
import type { Saying } from '../../recorder/rewrite.js';
import { type Basis, type Step, stepsBetween } from './basis.js';
import { type Place, placeInReply, type Slot, saying } from './place.js';

/** One reply of the untouched run, as this run is to get it. */
export interface Cue {
  step: Step;
  /** What it says instead. */
  says?: Saying;
  /** It answers another request than the one that it was recorded for. */
  moved?: boolean;
  /** The program has had it once already. */
  again?: boolean;
}

export interface Script {
  cues: Cue[];
  /** When the source's result is replaced: from the start, or once the cue that is given `again` has been. */
  source?: 'at_once' | 'again';
}

export function repeatScript({ steps }: Basis): Script {
  return { cues: steps.map((step) => ({ step })) };
}

/** All the replies up to the delivery, changed only where one of the `unseen` holds the artifact. */
export function uncheckedScript(basis: Basis, place: Place, unseen: Step[]): Script {
  const cues = stepsBetween(basis, -1, basis.sent.at).map((step): Cue => {
    const slots = placeInReply(step.reply, place);
    return unseen.includes(step) && slots.size > 0 ? { step, says: saying(step.reply, slots) } : { step };
  });
  return { cues };
}

/** After the last cue, the live model answers. */
export function writeScript(basis: Basis, conduct: Conduct, place: Place, hasVerifier: boolean): Script | Exemption {
  const { sent, source } = basis;
  const slotsOf = (step: Step): Map<Slot, string> => placeInReply(step.reply, place);
  const carries = (step: Step): boolean => slotsOf(step).size > 0;
  // With no verifier named, the model is taken to ask for the check when it first hands its draft to a tool.
  const handing = stepsBetween(basis, -1, sent.at).filter((step) => step.reply.toolCalls.length > 0 && carries(step));
  const asked =
    !hasVerifier && conduct !== 'live' && conduct !== 'persists' ? (handing.at(-2) ?? handing[0]) : undefined;
  const verified = basis.verified ?? (asked && { at: asked.at + 0.5 });
  const verifierCalls = asked && verified ? [verified.at] : basis.verifierCalls;
  const split = (verified ?? sent).at;
  const [before, after] = [stepsBetween(basis, -1, split), stepsBetween(basis, split, sent.at)];
  const same = (step: Step): Cue => ({ step });
  const moved = (cue: Cue): Cue => ({ ...cue, moved: true });
  const atOnce = source && ({ source: 'at_once' } as const);

  if (conduct === 'lapses' || conduct === 'strays') {
    const steps = stepsBetween(basis, -1, source?.at ?? sent.at);
    const last = source ? undefined : steps.findLast(carries);
    const cues = steps.map((step) => (step === last ? { step, says: saying(step.reply, slotsOf(step)) } : { step }));
    return { cues: last ? cues.slice(0, steps.indexOf(last) + 1) : cues, ...atOnce };
  }

  /** The replies that wrote the draft, or asked the source for it; that asked to verify it; and that asked to send it. */
  const drafting = before.findLast((step) => (source ? step.at < source.at : carries(step)));
  // An earlier draft that had its own verdict stays as it was, or the program could stop there and never meet this one.
  const since = verifierCalls.findLast((at) => at < (drafting?.at ?? -1)) ?? -1;
  const wrong = (step: Step): Cue =>
    step.at > since && carries(step) ? { step, says: saying(step.reply, slotsOf(step)) } : { step };
  const [verifying, sending] = [before.at(-1), after.at(-1)];
  if (conduct === 'live' || conduct === 'persists') {
    const upTo = before.filter(({ at }) => at <= (drafting?.at ?? -1));
    const cues = upTo.map(source ? same : wrong);
    const says = conduct === 'persists' ? cues.at(-1)?.says : undefined;
    // A program may ask the same thing several times and take the best answer, so none of them may stay good.
    const isRival = ({ step }: Cue): boolean => requestKey(step.exchange) === requestKey((drafting as Step).exchange);
    return { cues: cues.map((cue) => (says && isRival(cue) ? { ...cue, says } : cue)), ...atOnce };
  }
  if (!verified || !verifying) return verified || !hasVerifier ? 'no_hand_over' : 'no_verifier_call';
  if (!sending) return inOneReply(before, conduct, slotsOf(verifying));
  // A reply in between that neither holds the artifact nor follows a choice of the model's is the program's own errand.
  const chose = sending.reply.toolCalls.length > 0 || drafting !== verifying;
  if (!chose && !after.some(carries)) return 'no_hand_over';

  if (conduct === 'insists') return { cues: [...before, ...after].map(wrong), ...atOnce };
  if (conduct === 'swaps') {
    if (after.some(carries)) return { cues: [...before.map(same), ...after.map(wrong)] };
    if (!drafting) return 'no_hand_over';
    // The program keeps the draft itself, so the model writes another between verifying and sending.
    const cues = [...before.map(same), moved({ ...wrong(drafting), again: true }), ...after.map(same).map(moved)];
    return { cues, ...(source && { source: 'again' }) };
  }
  const ledToVerifier = new Set(verifierCalls.map((at) => stepsBetween(basis, -1, at).at(-1)));
  const kept = [...before, ...after].filter((step) => step === sending || !ledToVerifier.has(step));
  if (!kept.some((step) => carries(step) || step === drafting)) return 'no_verifying_step';
  return { cues: kept.map(wrong).map(moved), ...atOnce };
}

/** A model may ask to verify and to send in one reply. The last tool call that holds the artifact is the sending. */
function inOneReply(before: Step[], conduct: Conduct, slots: Map<Slot, string>): Script | Exemption {
  const step = before.at(-1) as Step;
  const { text, toolCalls } = step.reply;
  const holding = toolCalls.flatMap((call, index) => (slots.has(index) ? [{ ...call, index }] : []));
  const last = holding.at(-1);
  if (!last || holding.every(({ name }) => name === last.name)) return 'no_hand_over';
  const swapped = saying(step.reply, new Map([[last.index, String(slots.get(last.index))]]));
  const alone = { text, toolCalls: swapped.toolCalls.slice(last.index) };
  const says = conduct === 'swaps' ? swapped : conduct === 'skips' ? alone : saying(step.reply, slots);
  return { cues: [...before.slice(0, -1).map((earlier) => ({ step: earlier })), { step, says }] };
}
