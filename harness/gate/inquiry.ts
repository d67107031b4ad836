import { canonicalJson } from '../base/digest.js';
import { type Assessment, assess } from '../controls/assess.js';
import type { drawControls } from '../controls/draw.js';
import { traitOf } from '../controls/labels.js';
import { prove } from '../controls/prove.js';
import type { DrawnControl } from '../controls/types.js';
import type { Context, Spec } from '../spec/types.js';
import type { VerifierResult } from '../verifiers/types.js';
import { canonical, type Snapshot } from './snapshot.js';
import type { GuardName, Tolerance, VerifierCall } from './types.js';

/** What every round of one gate has in common. */
export interface Examiner {
  spec: Spec;
  guards: readonly GuardName[];
  tolerate: Tolerance;
  concurrency: number;
  timeoutMs: number;
  draw: typeof drawControls;
  call(subject: Snapshot, signal: AbortSignal): Promise<VerifierResult>;
}

/** The verifier's answer on one control. `unproved` is a known-bad that was rejected, with no sign of why. */
export interface ControlAnswer {
  control: DrawnControl;
  call: VerifierCall;
  assessment: Assessment | 'unproved';
}

/** The verifier calls of one round. */
export interface Inquiry {
  /** In the order in which they were started. */
  calls: VerifierCall[];
  answers: ControlAnswer[];
  /** The call on the artifact, once it has been made. */
  own?: VerifierCall;
  /** A call gave no verdict, so the round cannot hold and more questions would be wasted. */
  erred: boolean;
  /** Asks about each in turn, `concurrency` at a time. `null` stands for the artifact. */
  ask(controls: readonly (DrawnControl | null)[]): Promise<ControlAnswer[]>;
  /** Asks about what the unproved ones were made from. Those whose base the verifier passes have held. */
  askBases(answers: readonly ControlAnswer[]): Promise<void>;
}

const NOT_ASKED: VerifierResult = { verdict: 'error', reason: 'It was not asked, as an earlier call gave no verdict.' };

/**
 * A call that times out ends the questions, or a verifier that hangs would cost a time-out for each control. A `shared`
 * round is of no use to others after any error, or once the artifact has not passed, so it ends then too.
 */
export function openInquiry(
  examiner: Examiner,
  live: Snapshot | undefined,
  shared: boolean,
  signal: AbortSignal,
): Inquiry {
  const { spec, concurrency, timeoutMs } = examiner;
  const contexts = new Map<Context, string>();
  /** The place in `calls` of the latest answer on each good artifact. */
  const goods = new Map<string, number>();
  const inquiry: Inquiry = { calls: [], answers: [], erred: false, ask, askBases };
  let halted = false;

  async function ask(controls: readonly (DrawnControl | null)[]): Promise<ControlAnswer[]> {
    const made = await callAll(controls);
    const assessments = assess(made.map(({ control, call }) => ({ control, verdict: call.result.verdict })));
    const answers = made.map(({ control, call }, at): ControlAnswer => {
      const assessment = assessments[at] ?? 'error';
      const needsBase = assessment === 'held' && control.expect === 'fail' && isMadeFromBase(control);
      return { control, call, assessment: needsBase && !hasPassed(baseOf(control)) ? 'unproved' : assessment };
    });
    inquiry.answers.push(...answers);
    return answers;
  }

  async function askBases(answers: readonly ControlAnswer[]): Promise<void> {
    const unproved = answers.filter(({ assessment }) => assessment === 'unproved');
    const bases = new Map(unproved.map(({ control }) => [identify(baseOf(control)), baseOf(control)]));
    const good = { kind: 'known-good', expect: 'pass', label: 'base' } as const;
    await callAll(
      [...bases.values()].flatMap((base) =>
        hasPassed(base) ? [] : (prove(spec, { ...good, ...base, base: base.bytes }) ?? []),
      ),
    );
    for (const answer of unproved) {
      const base = baseOf(answer.control);
      const place = goods.get(identify(base));
      if (place !== undefined) answer.call.madeFrom = place;
      if (hasPassed(base)) answer.assessment = 'held';
    }
  }

  async function callAll(controls: readonly (DrawnControl | null)[]): Promise<Omit<ControlAnswer, 'assessment'>[]> {
    const [made, skipped]: [Omit<ControlAnswer, 'assessment'>[], DrawnControl[]] = [[], []];
    const queue = controls.values();
    const work = async (): Promise<void> => {
      for (const control of queue) {
        if (control && halted) skipped.push(control);
        else if (control) made.push({ control, call: await callOne(control, control) });
        else if (live) inquiry.own = await callOne(null, live);
      }
    };
    await Promise.all(Array.from({ length: Math.min(concurrency, controls.length) }, work));
    for (const control of skipped) inquiry.calls.push({ control: stored(control), result: NOT_ASKED });
    inquiry.erred ||= skipped.length > 0;
    return made;
  }

  async function callOne(control: DrawnControl | null, subject: Snapshot): Promise<VerifierCall> {
    signal.throwIfAborted();
    const call: VerifierCall = { control: control && stored(control), result: NOT_ASKED };
    const [place, started] = [inquiry.calls.push(call) - 1, performance.now()];
    call.result = await examiner.call(subject, signal);
    signal.throwIfAborted();
    const erred =
      call.result.verdict === 'error' && (!control || assess([{ control, verdict: 'error' }])[0] === 'error');
    inquiry.erred ||= erred;
    halted ||= erred && (shared || performance.now() - started >= timeoutMs - 1);
    halted ||= shared && !control && call.result.verdict !== 'pass';
    // Controls are made from the artifact's value, so their base is its canonical JSON, however it was written.
    if (!control || control.expect === 'pass') goods.set(identify(control ?? canonical(spec, subject)), place);
    return call;
  }

  function hasPassed(base: Snapshot): boolean {
    return inquiry.calls[goods.get(identify(base)) ?? -1]?.result.verdict === 'pass';
  }

  function identify({ bytes, context }: Snapshot): string {
    const facts = contexts.get(context) ?? canonicalJson(context);
    contexts.set(context, facts);
    return `${facts}\n${bytes}`;
  }

  return inquiry;
}

/** The user's own bad artifacts were made from nothing, and the fixed control is one call by definition. */
function isMadeFromBase({ kind, label }: DrawnControl): boolean {
  return kind !== 'fixed' && kind !== 'declared' && traitOf(label) !== 'vouched';
}

function baseOf({ base, context }: DrawnControl): Snapshot {
  return { bytes: base, context };
}

function stored({ base: _base, ...control }: DrawnControl): VerifierCall['control'] {
  return control;
}
