import { createHash } from 'node:crypto';
import type { StoredEvidence } from '../audit/evidence.js';
import type { AuditEnd, AuditPlan, AuditReport } from '../audit/types.js';
import { canonicalJson, digestText } from '../base/digest.js';
import { jsonText } from '../base/exact-json.js';
import type { Accepted } from '../findings/judge.js';

export const FORMAT_1_FILE = 'evidence.json';

type Format1 = AuditEnd & { mustfail: string; plan: AuditPlan; controls: object[]; bases: string[]; calls: object[] };

/** Format 1 was one JSON file, of an audit against a spec. */
export function fromFormat1(file: string, whole: Format1): StoredEvidence {
  const { mustfail, plan, controls, bases, calls, stopped } = whole;
  return {
    file,
    format: 1,
    header: { format: 2, mustfail, source: 'spec', plan, drawn: { controls, bases } },
    *steps() {
      for (const [step, line] of calls.entries()) yield { step, line, place: file };
    },
    end: { stopped },
    digest: digestText(jsonText(whole)),
  };
}

/** In format 2 an entry of the baseline had no `extent`, and the run had put what its counts showed in `beyond`. */
export function fromFormat2(held: StoredEvidence): StoredEvidence {
  const digest = createHash('sha256').update(jsonText(held.header));
  for (const { step, line } of held.steps()) digest.update(jsonText({ step, line }));
  const { stopped, strict = false, accepted = [] } = held.end ?? { stopped: 'interrupted' };
  const entryOf = ({
    id,
    reason,
    beyond,
    blind = false,
    rows = [],
  }: Accepted & { blind?: boolean; rows?: string[] }): Accepted => ({
    id,
    reason,
    extent: { blind, rows },
    ...(beyond && { beyond: [`more of these are wrong: ${beyond.join(', ')}`] }),
  });
  return {
    ...held,
    end: held.end && { stopped, strict, accepted: accepted.map(entryOf) },
    digest: digest.update(canonicalJson({ stopped, strict, accepted })).digest('hex'),
  };
}

/** What no derivation so far has changed. */
const IN_EVERY_DERIVATION = ['evidence', 'seed', 'spec', 'replayed', 'rates', 'repeats', 'calls', 'model'] as const;

/** What can be checked in the report of an earlier release, whose findings were split otherwise. */
export function releasedFigures(report: AuditReport): Record<string, unknown> {
  return {
    ...Object.fromEntries(IN_EVERY_DERIVATION.map((key) => [key, report[key]])),
    result: report.result,
    clauses: report.clauses.map(({ id, status, calls, wrong }) => [id, status, calls, wrong]),
    findings: [
      ...new Set(report.findings.map(({ kind, clause }) => (kind === 'false-pass' ? `${kind} ${clause}` : kind))),
    ].sort(),
  };
}
