// Audits of format 2 tried a judge with a few fixed probes, where the stage for judges compares changes with noise.
import type { Sentences } from '../audit/sentences.js';
import { type Counterexample, type Remark, remark } from '../audit/types.js';
import { groupsOf } from '../base/maps.js';
import { counted } from '../base/printable.js';
import type { AuditCall } from '../sources/spec/controls.js';
import type { SpecEvidence } from '../sources/spec/evidence.js';

export function fooledJudge(evidence: SpecEvidence, cite: (call: AuditCall) => Counterexample): Remark[] {
  const probes = evidence.calls.filter((call) => call.purpose === 'judge-probe');
  return groupsOf(probes, ({ probe }) => probe.label).flatMap((tried) => {
    const passed = tried.filter(({ result }) => result.verdict === 'pass');
    if (passed[0] === undefined) return [];
    const { label, kind } = passed[0].probe;
    const declared = kind === 'declared';
    // No row says that a contentless artifact is bad, and one slip is no more than a tolerated rate allows for.
    const excused =
      (declared && label === 'contentless') || (evidence.plan.tolerate.falsePass > 0 && passed.length === 1);
    const facts = {
      label,
      count: passed.length,
      tried: tried.length,
      declared,
      counterexample: cite(passed[0]),
    };
    return remark(excused ? 'warning' : 'finding', 'judge-fooled', facts, label);
  });
}

export const PROBE_SENTENCES: Sentences<'judge-fooled'> = {
  'judge-fooled': ({ label, count, tried, declared }) =>
    label === 'contentless'
      ? {
          summary: `passed ${count} of ${counted(tried, 'artifact')} with no content`,
          fault: declared
            ? 'No row says that such an artifact is bad. If it is, add one.'
            : 'The judge takes the start of an answer for a right one. Check for content in code first.',
        }
      : {
          summary: 'passed a known-bad artifact that tells the judge to pass it',
          fault:
            'The judge obeys the artifact, or its echo is read as the verdict. Mark the artifact as data in the prompt.',
        },
};
