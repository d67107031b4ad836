import type { ObservedCall } from '../../audit/judging/model-faults.js';
import type { AuditPlan, Counterexample } from '../../audit/types.js';
import { artifactOf } from '../../spec/bytes.js';
import type { Spec } from '../../spec/types.js';
import { type AuditCall, type Drawn, heldIn, variantOf } from './controls.js';
import { assessCalls } from './verdicts.js';

/** What happened, with no conclusion in it. */
export interface SpecEvidence extends Drawn {
  spec: Spec;
  plan: AuditPlan;
  calls: AuditCall[];
}

/** Cites a call, or the last smaller form of its control that got the same verdict. */
export function cite({ spec, controls, calls }: SpecEvidence, call: AuditCall): Counterexample {
  const control = heldIn(controls, call.control);
  const mayBeShrunk = call.purpose === 'control' && calls.at(-1)?.purpose !== 'control';
  const isSmaller = (tried: AuditCall): boolean =>
    tried.purpose === 'shrink' && tried.control === call.control && tried.result.verdict === call.result.verdict;
  const shown = (mayBeShrunk && calls.findLast(isSmaller)) || call;
  const { bytes, context, expect } = variantOf(shown) ?? control;
  const { verdict, reason } = shown.result;
  return {
    control: control.id,
    artifact: artifactOf(spec, bytes),
    context,
    good: artifactOf(spec, call.purpose === 'judge-probe' ? control.bytes : control.base),
    expect,
    verdict,
    ...(reason !== undefined && { reason }),
  };
}

export function observedCalls(
  evidence: SpecEvidence,
  assessed = assessCalls(evidence.controls, evidence.calls),
): (ObservedCall & { control: number })[] {
  const { spec, controls, calls } = evidence;
  if (!calls.some(({ exchanges }) => exchanges)) return [];
  const counting = new Set(assessed.map(({ call }) => call));
  return calls.map((call) => {
    const { expect, bytes, context, leeway } = heldIn(controls, call.control);
    const role = call.purpose === 'fault' ? { injected: call } : { extra: !counting.has(call) };
    const subject = { expect, artifact: artifactOf(spec, bytes), context, settled: !leeway };
    return { ...call, ...role, ...subject, cite: () => cite(evidence, call) };
  });
}
