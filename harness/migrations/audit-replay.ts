import { EVIDENCE_FORMAT, readEvidence } from '../audit/evidence.js';
import type { AuditPlan } from '../audit/types.js';
import { planConflict } from '../evidence/folder.js';
import { type AuditCall, type Drawn, restoreControls, type StoredControls } from '../sources/spec/controls.js';
import type { Spec } from '../spec/types.js';

/** A recording by an earlier release has replies for its own controls only, so its own calls are made again. */
export function releasedCalls(dir: string, spec: Spec, plan: AuditPlan): (Drawn & { calls: AuditCall[] }) | undefined {
  const { header, format, steps } = readEvidence(dir);
  const asked = { ...plan, spec: spec.data, verifier: header.plan.verifier, tolerate: header.plan.tolerate };
  if (format === EVIDENCE_FORMAT || planConflict(header.plan, asked)) return undefined;
  const stored = header.drawn as StoredControls;
  const calls = [...steps()].map(({ line }) => line as AuditCall);
  return { controls: restoreControls(spec, stored), parts: stored.parts, calls };
}
