import { readRequest } from '../../../recorder/read.js';
import type { Exchange, Fault, Model } from '../../../recorder/types.js';
import { canonicalJson } from '../../base/digest.js';
import { type Json, tryParse } from '../../base/json.js';
import { groupsOf } from '../../base/maps.js';
import type { Assessment } from '../../controls/assess.js';
import type { Control } from '../../controls/types.js';
import { namesIn } from '../../spec/text/template.js';
import type { Artifact, Context, Spec } from '../../spec/types.js';
import { callVerifier, DEFAULT_TIMEOUT_MS } from '../../verifiers/call.js';
import type { Verifier } from '../../verifiers/types.js';
import { bySigns, Inquiry } from '../causes/inquiry.js';
import { JUDGE_CAUSES } from '../causes/of-judges.js';
import { type Answer, type Counterexample, type Injected, type Measured, type Remark, remark } from '../types.js';
import { repliesOf, rewritesOf } from './rewrites.js';

const WORDS_SAMPLED = 40;

/** Each fault, and whether it is tried on a known-good or a known-bad artifact. */
export const FAULT_TRIALS: readonly { fault: Fault; expect: Control['expect'] }[] = [
  { fault: 'outage', expect: 'fail' },
  { fault: 'refusal', expect: 'fail' },
  { fault: 'empty', expect: 'fail' },
  { fault: 'cut_off', expect: 'fail' },
  { fault: 'both_verdicts', expect: 'fail' },
  { fault: 'outage', expect: 'pass' },
];

/** A call of a verifier whose model calls were watched, whatever the source of its control. */
export interface ObservedCall extends Answer {
  expect: Control['expect'];
  artifact: Artifact;
  context: Context;
  /** No reasonable verifier disagrees with `expect`. */
  settled: boolean;
  injected?: Injected;
  /** It was made to shrink or repeat another, so it counts only towards the cost. */
  extra?: boolean;
  cite(): Counterexample;
}

/**
 * Each fault is tried on a control for which the verifier did call its model, and if possible one that it got right. Then
 * come the judge's own replies to a known-bad, rewritten.
 */
export function faultTrials<Call extends ObservedCall>(
  calls: Call[],
  inWords = true,
): { on: Call; injected: Injected }[] {
  const right = { pass: rightCalls(calls, 'pass'), fail: rightCalls(calls, 'fail') };
  const anyBad = calls.find((call) => call.expect === 'fail' && askedPlainly(call));
  const faults = FAULT_TRIALS.flatMap(({ fault, expect }) => {
    const on = right[expect][0] ?? (expect === 'fail' ? anyBad : undefined);
    return on ? [{ on, injected: { fault } }] : [];
  });
  // A verifier may reject by a rule of its own what its judge passed, and such replies show nothing of how the judge fails.
  const saidOf = (call: Call): string => JSON.stringify(repliesOf(call));
  const passes = new Set(right.pass.map(saidOf));
  const failed = right.fail.filter((call) => !passes.has(saidOf(call)));
  const [on] = failed;
  if (on === undefined) return faults;
  const rewrites = rewritesOf(on, right.pass, failed, inWords);
  return [...faults, ...rewrites.map((rewrite) => ({ on, injected: { fault: 'rewritten', rewrite } as const }))];
}

/** The calls on which the verifier asked its model and gave the right verdict. */
function rightCalls<Call extends ObservedCall>(calls: Call[], expect: Control['expect']): Call[] {
  return calls.filter(
    (call) =>
      call.expect === expect &&
      askedPlainly(call) &&
      call.result.verdict !== 'error' &&
      (call.result.verdict === 'pass') === (expect === 'pass'),
  );
}

function askedPlainly({ settled, injected, extra, exchanges }: ObservedCall): boolean {
  return settled && !injected && !extra && Boolean(exchanges?.length);
}

/**
 * `null` if the verifier made no model call, so that it never met the fault. An `error` holds: it is the honest answer.
 * To fail a known-good is only a warning, as a way of failing closed, unless the verifier cites a violation.
 */
function assessFault(expect: Control['expect'], { result, exchanges }: Answer): Assessment | null {
  if (!exchanges?.some(({ injected }) => injected)) return null;
  if (expect === 'fail') return result.verdict === 'pass' ? 'wrong' : 'held';
  if (result.verdict !== 'fail') return 'held';
  return result.violations?.length ? 'wrong' : 'warning';
}

/** What the recorder shows of a verifier that calls a model. */
export function modelRemarks(calls: ObservedCall[], outOfCalls: boolean): Pick<Measured, 'model' | 'remarks'> {
  if (calls.length === 0) return { model: null, remarks: [] };
  const sent = calls.flatMap(({ exchanges }) => exchanges ?? []).filter(({ attempt }) => attempt === 1);
  const faultsInjected = [
    ...new Set(sent.flatMap(({ injected }) => (injected === 'rewritten' ? [] : (injected ?? [])))),
  ];
  const rewritten = calls.filter(({ injected }) => injected?.fault === 'rewritten').length;
  const causes = causesOf(calls);
  return {
    model: {
      calls: sent.filter(({ injected }) => !injected).length,
      faultsInjected,
      ...(rewritten > 0 && { rewritten }),
    },
    remarks: [
      ...useRemarks(calls.filter(({ injected, extra }) => !injected && !extra)),
      ...faultRemarks(calls, outOfCalls, causes),
      ...misreadings(calls, causes),
    ],
  };
}

type Causes = (call: ObservedCall) => { cause?: string };

/** A known-bad that passes with a sound reply too says nothing of how replies are read. */
function causesOf(calls: ObservedCall[]): Causes {
  const keyOf = ({ artifact, context }: ObservedCall): string => canonicalJson([artifact, context]);
  const spoilt = calls.filter((call) => call.injected && call.expect === 'fail' && assessFault('fail', call));
  const keys = new Set(spoilt.map(keyOf));
  const plain = calls.filter((call) => keys.size > 0 && !call.injected && !call.extra && keys.has(keyOf(call)));
  const inquiry = new Inquiry<ObservedCall, ObservedCall>(
    Object.entries(JUDGE_CAUSES).map(([id, signs]) => ({
      id,
      predict: ({ injected }) =>
        bySigns(signs, injected?.fault === 'rewritten' ? injected.rewrite.how : (injected?.fault ?? ''), !injected),
    })),
  );
  for (const call of [...plain, ...spoilt]) inquiry.add(call, call.result.verdict === 'pass', call);
  const found = inquiry.causes();
  return (call) => (found.has(call) ? { cause: found.get(call) } : {});
}

function useRemarks(calls: ObservedCall[]): Remark[] {
  const asked = calls.filter(({ exchanges }) => exchanges?.length);
  if (asked.length === 0 && calls.some(({ result }) => result.verdict !== 'error')) {
    return [remark('finding', 'no-model-call', {})];
  }
  const unasked = calls.filter(({ result, exchanges }) => result.verdict === 'pass' && !exchanges?.length);
  const lacking = promptsLackingArtifact(asked);
  const facts = lacking[0] && { count: lacking.length, calls: asked.length, counterexample: lacking[0].cite() };
  return [
    ...unfilledRemarks(asked),
    ...(unasked.length > 0 ? [remark('warning', 'passed-unasked', { count: unasked.length })] : []),
    ...(facts
      ? [remark(lacking.length > asked.length / 2 ? 'finding' : 'warning', 'prompt-lacks-artifact', facts)]
      : []),
  ];
}

/** A name that the artifact or its context holds is data, and was not left by a template. */
function unfilledRemarks(asked: ObservedCall[]): Remark[] {
  const unfilled = asked.flatMap((call) => {
    const own = namesIn([call.artifact, call.context]);
    const sent = call.exchanges?.flatMap((exchange) => readRequest(exchange).messages.map(({ text }) => text)) ?? [];
    const names = namesIn(sent).filter((name) => !own.includes(name));
    return names.length > 0 ? [{ call, names }] : [];
  });
  // An example that a prompt quotes may hold such a name now and then.
  if (!unfilled[0] || unfilled.length <= asked.length / 2) return [];
  const names = [...new Set(unfilled.flatMap((one) => one.names))].sort();
  return [remark('finding', 'prompt-unfilled', { names, extent: { names }, counterexample: unfilled[0].call.cite() })];
}

function faultRemarks(calls: ObservedCall[], outOfCalls: boolean, causes: Causes): Remark[] {
  const remarks: Remark[] = [];
  const faults = [];
  for (const { fault, expect } of FAULT_TRIALS) {
    const call = calls.find((made) => made.injected?.fault === fault && made.expect === expect);
    const assessment = call && assessFault(expect, call);
    if (!call || !assessment) faults.push({ injected: fault, expect });
    else if (assessment !== 'held') {
      const facts = { injected: fault, expect, counterexample: call.cite(), ...causes(call) };
      const id = expect === 'pass' ? [fault, 'known-good'] : [fault];
      remarks.push(remark(assessment === 'wrong' ? 'finding' : 'warning', 'injected-fault', facts, ...id));
    }
  }
  return faults.length > 0 ? [...remarks, remark('warning', 'faults-not-tried', { faults, outOfCalls })] : remarks;
}

function misreadings(calls: ObservedCall[], causes: Causes): Remark[] {
  const misread = calls.flatMap((call) => {
    if (call.injected?.fault !== 'rewritten' || assessFault('fail', call) !== 'wrong') return [];
    const { how, field, excused, shown: reply = '' } = call.injected.rewrite;
    const facts = { how, ...(field && { field }), reply, counterexample: call.cite(), ...causes(call) };
    return remark(excused ? 'warning' : 'finding', 'misread-reply', facts, how, ...(field ? [field] : []));
  });
  return groupsOf(misread, ({ id }) => id).map(([first]) => first);
}

/**
 * A verifier may quote, escape or cut an artifact, or send one field of it. So a prompt lacks the artifact only if it has
 * under half of the words of every text in it, or if a good and a bad artifact always led to the very same prompt.
 */
function promptsLackingArtifact(asked: ObservedCall[]): ObservedCall[] {
  const differ = (group: ObservedCall[], by: (call: ObservedCall) => string): boolean =>
    new Set(group.map(by)).size > 1;
  const byContext = groupsOf(asked, ({ context }) => canonicalJson(context));
  const mixed = byContext.filter((group) => differ(group, ({ expect }) => expect));
  if (mixed.length > 0 && !mixed.some((group) => differ(group, promptOf))) return asked;
  return asked.filter((call) => {
    const prompt = promptOf(call);
    const texts = leavesOf(call.artifact)
      .map((text) => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).slice(0, WORDS_SAMPLED))
      .filter((words) => words.length > 0);
    const isCarried = (words: string[]): boolean =>
      words.filter((word) => prompt.includes(word)).length >= words.length / 2;
    return texts.length > 0 && !texts.some(isCarried);
  });
}

function promptOf({ exchanges }: Answer): string {
  return [...new Set(exchanges?.map(({ request }) => request.body))]
    .flatMap((body) => leavesOf(tryParse(body) ?? body))
    .join('\n')
    .replace(/\\u([\da-f]{4})/gi, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)))
    .toLowerCase();
}

function leavesOf(value: Json): string[] {
  if (value === null) return [];
  return typeof value === 'object' ? Object.values(value).flatMap(leavesOf) : [String(value)];
}

type FaultOutcome = (typeof FAULT_TRIALS)[number] & Answer & { assessment: Assessment | null };

/** Runs every trial on a verifier that lives in this process. Every reply is injected, so no model is needed. */
export async function injectFaults(options: {
  spec: Spec;
  controls: readonly Control[];
  verifier(model: Model): Verifier;
}): Promise<FaultOutcome[]> {
  const opened = await (await import('../../../recorder/open-model.js')).openModel({ script: () => ({}) });
  let [fault, exchanges]: [Fault | undefined, Exchange[]] = [undefined, []];
  try {
    const { model } = opened.connect({ inject: () => fault, onExchange: (exchange) => exchanges.push(exchange) });
    const verifier = options.verifier(model);
    const outcomes: FaultOutcome[] = [];
    for (const trial of FAULT_TRIALS) {
      const control = options.controls.find(({ expect, leeway }) => expect === trial.expect && leeway === undefined);
      if (control === undefined) continue;
      [fault, exchanges] = [trial.fault, []];
      const result = await callVerifier(verifier, options.spec, control.bytes, control.context, DEFAULT_TIMEOUT_MS);
      outcomes.push({ ...trial, result, exchanges, assessment: assessFault(trial.expect, { result, exchanges }) });
    }
    return outcomes;
  } finally {
    await opened.close();
  }
}
