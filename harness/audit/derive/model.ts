import { counted } from '../../base/printable.js';
import type { Spec } from '../../spec/types.js';
import { assessFault, FAULT_TRIALS } from '../faults.js';
import type { AuditEvidence, AuditReport } from '../types.js';
import type { Cite } from './counterexample.js';
import type { Outcome } from './outcomes.js';
import { promptsLackingArtifact } from './prompts.js';

type Remarks = Pick<AuditReport, 'findings' | 'warnings'>;
type ModelPart = Remarks & Pick<AuditReport, 'model'>;

/** What the recorder shows of a verifier that calls a model. */
export function modelPart(evidence: AuditEvidence, spec: Spec, outcomes: Outcome[], cite: Cite): ModelPart {
  if (!evidence.calls.some(({ exchanges }) => exchanges)) return { findings: [], warnings: [], model: null };
  const [usage, faults] = [usageOf(spec, outcomes, cite), faultsOf(evidence, cite)];
  const calls = evidence.calls.flatMap(({ exchanges }) => exchanges ?? []).filter(({ attempt }) => attempt === 1);
  return {
    findings: [...usage.findings, ...faults.findings],
    warnings: [...usage.warnings, ...faults.warnings],
    model: {
      calls: calls.filter(({ injected }) => !injected).length,
      faultsInjected: [...new Set(calls.flatMap(({ injected }) => injected ?? []))],
    },
  };
}

function usageOf(spec: Spec, outcomes: Outcome[], cite: Cite): Remarks {
  const remarks: Remarks = { findings: [], warnings: [] };
  const asked = outcomes.filter(({ call }) => call.exchanges?.length);
  const unasked = outcomes.filter(({ call, verdict }) => verdict === 'pass' && !call.exchanges?.length);
  if (asked.length === 0 && outcomes.some(({ verdict }) => verdict !== 'error')) {
    remarks.findings.push({
      kind: 'no-model-call',
      clause: null,
      summary: 'gave verdicts with no model call',
      fault: 'The judge is switched off or cached, or it does not read OPENAI_BASE_URL or ANTHROPIC_BASE_URL.',
    });
  } else if (unasked.length > 0) {
    remarks.warnings.push(`It passed ${counted(unasked.length, 'artifact')} with no model call, perhaps from a cache.`);
  }
  const lacking = promptsLackingArtifact(spec, asked);
  const share = `${lacking.length} of ${counted(asked.length, 'call')}`;
  if (lacking[0] && lacking.length > asked.length / 2) {
    remarks.findings.push({
      kind: 'prompt-lacks-artifact',
      clause: null,
      summary: `sent a prompt that lacks the artifact, in ${share}`,
      fault: "The prompt's template leaves the artifact out, or names it wrongly.",
      counterexample: cite(lacking[0].call),
    });
  } else if (lacking.length > 0) remarks.warnings.push(`The prompt seems to lack the artifact in ${share}.`);
  return remarks;
}

function faultsOf({ calls, controls, plan }: AuditEvidence, cite: Cite): Remarks {
  const remarks: Remarks = { findings: [], warnings: [] };
  const untried: string[] = [];
  for (const { fault, expect, during, cause } of FAULT_TRIALS) {
    const call = calls.find(
      (made) => made.purpose === 'fault' && made.fault === fault && controls[made.control]?.expect === expect,
    );
    const assessment = call && assessFault(expect, call);
    const summary = `${expect === 'fail' ? 'passed a known-bad' : 'failed a known-good'} artifact when ${during}`;
    if (!call || !assessment) untried.push(expect === 'pass' ? `${fault} on a known-good` : fault);
    else if (assessment === 'warning') remarks.warnings.push(`It ${summary}. ${cause}`);
    else if (assessment === 'wrong') {
      remarks.findings.push({
        kind: 'injected-fault',
        clause: null,
        summary,
        fault: cause,
        counterexample: cite(call),
      });
    }
  }
  if (untried.length > 0) {
    const reason =
      calls.length === plan.maxCalls ? '--max-calls was reached' : 'no suitable control led to a model call';
    remarks.warnings.push(`These faults were not tried, because ${reason}: ${untried.join(', ')}.`);
  }
  return remarks;
}
