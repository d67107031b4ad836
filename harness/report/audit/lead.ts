import type { Result } from '../../../ledger/result.js';
import type { AuditReport, ClauseReport, ClauseStatus } from '../../audit/types.js';
import { counted } from '../../base/printable.js';
import type { Lead, Mark } from '../page.js';
import { listed } from '../text.js';
import { MARK_OF } from '../types.js';
import { coverageLines, findingText } from './text.js';

const BADGES: Record<Result, string> = { pass: 'Pass', fail: 'Fail', inconclusive: 'Inconclusive' };

/** The worst first. */
export const MARK_OF_STATUS: Record<ClauseStatus, Mark> = {
  blind: 'bad',
  partial: 'bad',
  error: 'unsure',
  'not-isolated': 'unsure',
  enforced: 'good',
};

export function worstFirst({ clauses }: AuditReport): ClauseReport[] {
  return Object.keys(MARK_OF_STATUS).flatMap((status) => clauses.filter((clause) => clause.status === status));
}

export function leadOf(report: AuditReport): Lead {
  const { spec, seed, result, warnings, unmeasured, replayed } = report;
  return {
    name: `audit of ${spec.id}`,
    mark: MARK_OF[result],
    badge: BADGES[result],
    finding: findingOf(report),
    headline: `Audit against ${spec.id} version ${spec.version}, seed ${seed}.`,
    sentences: [
      ...(replayed === null ? [] : [`Only control ${replayed} was replayed. The rest of the audit was not run.`]),
      ...coverageLines(report),
      ...unmeasured.map((note) => `Not measured: ${note}`),
      ...warnings.map((warning) => `Warning: ${warning}`),
    ],
  };
}

function findingOf({ result, clauses, findings: [first], replayed }: AuditReport): string {
  const having = (status: ClauseStatus): string[] => clauses.filter((c) => c.status === status).map(({ id }) => id);
  const [blind, partial] = [having('blind'), having('partial')];
  const faults = [
    ...(blind.length > 0 ? [`does not enforce ${listed(blind, 2)}`] : []),
    ...(partial.length > 0 ? [`enforces ${listed(partial, 2)} only in part`] : []),
  ];
  if (first)
    return faults.length > 0 && replayed === null ? `The verifier ${faults.join(', and ')}.` : `${findingText(first)}.`;
  if (result === 'inconclusive') return 'There is no finding, but not everything could be measured.';
  if (replayed !== null) return `There is no finding on control ${replayed}.`;
  return `The verifier enforces ${having('enforced').length} of ${counted(clauses.length, 'clause')}, with no finding.`;
}
