import { readAudit, type StoredAudit } from '../../audit/derive.js';
import { type Origin, readOrigin } from '../../audit/origin.js';
import { findingText } from '../../audit/sentences.js';
import type { AuditReport } from '../../audit/types.js';
import { counted } from '../../base/printable.js';
import { entryOf, goneText } from '../entries.js';
import { type Lead, SIGNS } from '../page.js';
import { MARK_OF, type Reporter, type Tell, type TextTable, type View } from '../types.js';
import { withAgainstPage } from './against.js';
import { detailOf, MARK_OF_STATUS, worstFirst } from './clauses.js';
import { withJudgingPage } from './judging.js';
import { findingEntry, notesOf, renderAudit, storedReplay, untestedText, warningsShown } from './text.js';

const MAX_CLAUSES_SUMMARISED = 100;
export const BADGES = { pass: 'Pass', fail: 'Fail', inconclusive: 'Inconclusive' };

export const auditReporter: Reporter = {
  async terminal(dir, _colour, allWarnings) {
    const { report } = await readAudit(dir);
    return renderAudit(report, storedReplay(report, readOrigin(dir, report)), warningsShown(allWarnings));
  },
  async view(dir, tell) {
    const audit = await readAudit(dir);
    const origin = readOrigin(dir, audit.report);
    const view = viewOf(audit.report, storedReplay(audit.report, origin), origin);
    return { ...view, overview: tell && (await overviewOfAudit(audit, tell)) };
  },
  async rows(dir) {
    const audit = await readAudit(dir);
    return (await audit.source.details()).rows(audit);
  },
};

export async function overviewOfAudit(audit: StoredAudit, tell: Tell): Promise<NonNullable<View['overview']>> {
  const own = (await audit.source.details()).overview(audit, tell);
  return withJudgingPage(withAgainstPage(own, audit.report), audit, tell);
}

function leadOf(report: AuditReport): Lead {
  const { spec, result, replayed } = report;
  const untested = untestedText(report);
  return {
    name: `audit of ${spec.id}`,
    mark: MARK_OF[result],
    badge: BADGES[result],
    finding: leadSentence(report),
    headline: `${report.words.title}.`,
    sentences: [
      ...(replayed === null ? [] : [`Only control ${replayed} was replayed. The rest of the audit was not run.`]),
      ...(report.words.against ?? []).map((line) => line.charAt(0).toUpperCase() + line.slice(1)),
      ...report.words.coverage,
      ...(untested ? [`Not tested: ${untested}.`] : []),
      ...report.gone.map((id) => `Gone: ${goneText(id)}`),
      ...notesOf(report, 'unmeasured').map((text) => `Not measured: ${text}`),
      ...notesOf(report, 'warning').map((warning) => `Warning: ${warning}`),
    ],
  };
}

export function leadSentence(report: AuditReport): string {
  const { result, findings, replayed, words } = report;
  const own = replayed === null ? words.lead : undefined;
  if (own) return own;
  if (findings[0]) return `${findingText(findings[0])}.`;
  if (result === 'inconclusive') return 'There is no finding, but not everything could be measured.';
  return replayed === null
    ? `No ${report.accepted.length > 0 ? 'new ' : ''}finding: ${words.held}.`
    : `There is no finding on control ${replayed}.`;
}

const WHOLE = 'the verifier as a whole';

export function viewOf(report: AuditReport, replay = storedReplay(report), origin?: Origin): View {
  const { spec, seed, clauses, replayed, gone } = report;
  const places = new Map(Object.entries(origin?.clauses ?? {}));
  const ids = new Set(clauses.map(({ id }) => id));
  const unanswered = replayed === null ? clauses.filter(({ status }) => status === 'error').map(({ id }) => id) : [];
  const sentences = [...report.warnings.map((warning) => `warning: ${warning}`), ...report.unmeasured];
  const entries = [
    ...[...report.findings, ...report.accepted].map((finding) => findingEntry(finding, replay)),
    ...report.notes.map((note, index) => {
      const subjects = note.clause !== null ? [note.clause] : note.severity === 'warning' ? [] : [WHOLE, ...unanswered];
      return entryOf(note, subjects, { title: sentences[index] ?? '', blocks: [] });
    }),
  ];
  return {
    id: `audit.${spec.id}`,
    properties: { spec: spec.digest, version: `${spec.version}`, seed: `${seed}` },
    lead: leadOf(report),
    entries: entries.map((entry) => ({
      ...entry,
      subjects: entry.subjects.some((id) => ids.has(id)) ? entry.subjects : [WHOLE],
      place: places.get(entry.subjects[0] ?? '') ?? origin?.verifier,
    })),
    subjects: [
      ...clauses.map((clause) => ({
        name: clause.id,
        note: `${clause.status}: ${detailOf(clause)}`,
        skipped: replayed !== null || clause.status !== 'enforced',
      })),
      { name: WHOLE, note: gone.length > 0 ? gone.map((id) => `gone: ${goneText(id)}`).join(' ') : undefined },
    ],
    tables: replayed === null && clauses.length > 0 ? [clauseTable(report)] : [],
  };
}

function clauseTable(report: AuditReport): TextTable {
  const rest = report.clauses.length - MAX_CLAUSES_SUMMARISED;
  return {
    title: 'Clauses',
    header: ['Clause', 'Status', 'Detail'],
    rows: worstFirst(report)
      .slice(0, MAX_CLAUSES_SUMMARISED)
      .map((clause) => [clause.id, `${SIGNS[MARK_OF_STATUS[clause.status]]} ${clause.status}`, detailOf(clause)]),
    legend: rest > 0 ? `The table leaves out ${counted(rest, 'clause')}, none worse than its last.` : undefined,
  };
}
