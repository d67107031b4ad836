import { version } from '../base/package.js';
import { assess } from '../controls/assess.js';
import { shrinkControl } from '../controls/shrink.js';
import type { Control } from '../controls/types.js';
import type { Spec } from '../spec/types.js';
import { type Caller, type CallerOptions, createCaller } from './caller.js';
import type { Drawn } from './controls.js';
import { type Outcome, outcomesOf } from './derive/outcomes.js';
import { mistakesOf } from './derive/verdicts.js';
import { FAULT_TRIALS } from './faults.js';
import { schedule } from './schedule.js';
import type { AuditEvidence, AuditPlan } from './types.js';

export const MAX_FINDINGS_SHOWN = 10;
const MAX_SHRINK_CALLS = 100;

/** Calls the verifier on the controls, then under each fault, then on smaller forms of what it got wrong. */
export async function gatherEvidence(plan: AuditPlan, drawn: Drawn, options: CallerOptions): Promise<AuditEvidence> {
  const evidence: AuditEvidence = { format: 1, mustfail: version, plan, ...drawn, calls: [], stopped: null };
  const caller = createCaller(evidence, options);
  const observed = options.lanes[0].channel !== undefined;
  await caller.runAll(schedule(drawn.controls, plan, observed ? FAULT_TRIALS.length : 0));
  const outcomes = outcomesOf(evidence);
  if (observed) await runFaults(outcomes, caller);
  const mistakes = mistakesOf(outcomes, plan.tolerate).slice(0, MAX_FINDINGS_SHOWN);
  const share = Math.floor(MAX_SHRINK_CALLS / Math.max(2, mistakes.length));
  for (const { outcome } of mistakes) {
    const base = drawn.bases[outcome.control.base] as string;
    if (await repeats(outcome, caller)) await shrink(options.spec, outcome, base, caller, share);
  }
  if (mistakes.some(({ kind }) => kind === 'false-fail')) await askBaselineAgain(outcomes, caller);
  return evidence;
}

/** A verifier that keeps state now rejects what it passed at first. Twice, since a regular expression with `g` alternates. */
async function askBaselineAgain([baseline]: Outcome[], caller: Caller): Promise<void> {
  if (baseline?.control.expect === 'pass' && baseline.verdict === 'pass' && (await repeats(baseline, caller))) {
    await repeats(baseline, caller);
  }
}

/** Each fault is tried on a control for which the verifier did call its model, and if possible one that it got right. */
async function runFaults(outcomes: Outcome[], caller: Caller): Promise<void> {
  for (const { fault, expect } of FAULT_TRIALS) {
    const fit = outcomes.filter(
      ({ control, call }) => control.expect === expect && !control.leeway && call.exchanges?.length,
    );
    const chosen = fit.find(({ assessment }) => assessment === 'held') ?? (expect === 'fail' ? fit[0] : undefined);
    if (chosen) await caller.runOne(chosen.call.control, { purpose: 'fault', fault });
  }
}

async function repeats({ call, verdict }: Outcome, caller: Caller): Promise<boolean> {
  return (await caller.runOne(call.control, { purpose: 'again' }))?.result.verdict === verdict;
}

async function shrink(spec: Spec, outcome: Outcome, base: string, caller: Caller, calls: number): Promise<void> {
  const { id: _id, ...control } = outcome.control;
  let left = calls;
  await shrinkControl(spec, { ...control, base }, async (candidate) => {
    const { base: _base, ...smaller }: Control & { base?: string } = candidate;
    const call = left-- > 0 ? await caller.runOne(outcome.call.control, { purpose: 'shrink', smaller }) : undefined;
    return call !== undefined && assess([{ control: smaller, verdict: call.result.verdict }])[0] === 'wrong';
  });
}
