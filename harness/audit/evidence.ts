import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { MustfailError, messageOf } from '../base/error.js';
import { checkStored } from '../base/stored.js';
import type { Control } from '../controls/types.js';
import { artifactOf } from '../spec/bytes.js';
import { restoreSpec } from '../spec/restore.js';
import { DERIVATION, deriveReport } from './derive/report.js';
import type { AuditEvidence, AuditReport } from './types.js';

export const REPORT_FILE = 'audit.json';
export const EVIDENCE_FILE = 'evidence.json';

/** The report, derived again from the evidence in a folder. No code of the user's is loaded. */
export function readAudit(dir: string): AuditReport {
  return deriveReport(readEvidence(dir));
}

export function readEvidence(dir: string): AuditEvidence {
  const file = join(dir, EVIDENCE_FILE);
  const evidence = readStored<AuditEvidence>('audit-evidence', file);
  const { plan, bases, controls, calls } = evidence;
  const sound =
    controls.every(({ base }) => base < bases.length) &&
    calls.every(({ control }) => control < controls.length) &&
    plan.spec.clauses.every((clause) => clause.kind !== 'keyword' || Object.hasOwn(plan.spec.schemas, clause.schema));
  if (sound) return evidence;
  throw new MustfailError('format', `${file} refers to something that it does not hold. Restore it, or audit again.`);
}

export interface AuditVerification {
  problems: string[];
  /** What could not be derived again, though nothing is wrong. */
  notes: string[];
}

/** Proves each control against the spec again, and compares the stored report with the one that derives. */
export async function verifyAudit(dir: string): Promise<AuditVerification> {
  const evidence = readEvidence(dir);
  const stored = readStored<AuditReport>('audit', join(dir, REPORT_FILE));
  if (stored.derivation > DERIVATION) {
    throw new MustfailError('format', `${join(dir, REPORT_FILE)} was derived by a later release. Upgrade mustfail.`);
  }
  const derived = deriveReport(evidence);
  const current = stored.derivation === DERIVATION;
  const keys = current ? (Object.keys(derived) as (keyof AuditReport)[]) : (['evidence'] as const);
  const differences = keys
    .filter((key) => !isDeepStrictEqual(stored[key], derived[key]))
    .map((key) =>
      key === 'evidence'
        ? `${EVIDENCE_FILE} has changed since ${REPORT_FILE} was written.`
        : `"${key}" in ${REPORT_FILE} is not what the evidence gives.`,
    );
  const functions = evidence.plan.spec.clauses.filter(({ kind }) => kind === 'function').map(({ id }) => id);
  return {
    problems: [...differences, ...unprovedControls(evidence, new Set(functions))],
    notes: [
      ...functions.map((id) => `Clause "${id}" is a function: its results are as recorded, not derived again.`),
      ...(current ? [] : [`${REPORT_FILE} was derived by an earlier release. "mustfail report" derives it anew.`]),
    ],
  };
}

function unprovedControls({ plan, controls, calls }: AuditEvidence, functions: Set<string>): string[] {
  const spec = restoreSpec(plan.spec);
  const isProved = ({ bytes, context, breaks, expect }: Control): boolean => {
    const broken = spec.violations(artifactOf(spec, bytes), context).map(({ clause }) => clause);
    const derivable = breaks.filter((id) => !functions.has(id));
    return isDeepStrictEqual(new Set(broken), new Set(derivable)) && (expect === 'pass') === (breaks.length === 0);
  };
  const smaller = calls.flatMap((call) =>
    call.purpose === 'shrink' ? [{ ...call.smaller, id: `${controls[call.control]?.id}, shrunk,` }] : [],
  );
  return [...controls, ...smaller]
    .filter((control) => !isProved(control))
    .map(({ id }) => `Control ${id} does not break the clauses that the evidence says it does.`);
}

function readStored<T>(name: string, file: string): T {
  let value: unknown;
  try {
    value = JSON.parse(readFileSync(file, 'utf8'));
  } catch (cause) {
    throw new MustfailError('format', `Cannot read ${file}: ${messageOf(cause)}. Restore it, or audit again.`, {
      cause,
    });
  }
  return checkStored<T>(name, value, file);
}
