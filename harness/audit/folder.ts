import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { canonicalJson } from '../base/digest.js';
import { MustfailError } from '../base/error.js';
import { writeWhole } from '../base/write-file.js';
import { EVIDENCE_FILE, REPORT_FILE, readEvidence } from './evidence.js';
import type { AuditEvidence, AuditPlan, AuditReport } from './types.js';

/** Refuses, before any call is paid for, a folder that holds anything but an earlier run of the same audit. */
export function checkFolder(dir: string, plan: AuditPlan): void {
  if (!existsSync(dir) || (statSync(dir).isDirectory() && readdirSync(dir).length === 0)) return;
  const audited = existsSync(join(dir, EVIDENCE_FILE));
  if (audited && canonicalJson(readEvidence(dir).plan) === canonicalJson(plan)) return;
  const problem = audited ? 'holds the evidence of another audit' : 'is not an empty folder';
  throw new MustfailError('usage', `${dir} ${problem}. Give --out a new folder, or remove this one.`);
}

export function writeFolder(dir: string, evidence: AuditEvidence, report: AuditReport): void {
  writeWhole(join(dir, EVIDENCE_FILE), `${JSON.stringify(evidence)}\n`);
  writeWhole(join(dir, REPORT_FILE), `${JSON.stringify(report, null, 2)}\n`);
  const extension = evidence.plan.spec.artifact === 'json' ? 'json' : 'txt';
  // A user's own tests have no warnings, so they get only the controls on which no reasonable verifier disagrees.
  const settled = evidence.controls.filter(({ leeway }) => leeway === undefined || leeway === 'malformed');
  const index = settled.map(({ id, expect, clause, label, context, bytes }) => {
    const file = `${expect}/${id}.${extension}`;
    writeWhole(join(dir, 'controls', file), bytes);
    return `${JSON.stringify({ file, expect, clause, label, context })}\n`;
  });
  writeWhole(join(dir, 'controls', 'index.jsonl'), index.join(''));
}
