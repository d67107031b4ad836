import type { AuditReport, ClauseReport, ClauseStatus } from '../../audit/types.js';
import { counted, listed } from '../../base/printable.js';
import type { Mark } from '../page.js';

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

export function detailOf({ calls, wrong, reason, declared, parts }: ClauseReport): string {
  const detail = reason ?? `${wrong} of ${counted(calls, 'verdict')} wrong`;
  if (parts && reason === undefined) {
    const { total, untested } = parts;
    const left = untested.length > 0 ? ` (not ${listed(untested)})` : '';
    return `${detail}; ${total - untested.length} of ${counted(total, 'part')} tested${left}`;
  }
  return declared ? `${detail} (declared, not proved)` : detail;
}
