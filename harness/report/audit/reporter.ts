import { readAudit } from '../../audit/evidence.js';
import type { Finding } from '../../audit/types.js';
import { counted } from '../../base/printable.js';
import type { Artifact } from '../../spec/types.js';
import { fenced, leadBlocks } from '../formats/markdown.js';
import { markdownTable, markdownText } from '../ledger/markdown.js';
import { SIGNS } from '../page.js';
import type { Reporter } from '../types.js';
import { leadOf, MARK_OF_STATUS, worstFirst } from './lead.js';
import { auditPage } from './page.js';
import { auditSuite } from './suite.js';
import { counterexampleLines, detailOf, findingText, renderAudit } from './text.js';

const MAX_CLAUSES_SUMMARISED = 100;

export const auditReporter: Reporter = {
  terminal: async (dir) => renderAudit(readAudit(dir)),
  page: auditPage,
  suite: async (dir) => auditSuite(readAudit(dir)),

  async summary(dir) {
    const report = readAudit(dir);
    const clauses = report.replayed === null ? worstFirst(report) : [];
    const rows = clauses
      .slice(0, MAX_CLAUSES_SUMMARISED)
      .map((clause) => [clause.id, `${SIGNS[MARK_OF_STATUS[clause.status]]} ${clause.status}`, detailOf(clause)]);
    const rest = clauses.length - rows.length;
    return [
      ...leadBlocks(leadOf(report)),
      ...(rows.length > 0 ? [markdownTable(['Clause', 'Status', 'Detail'], rows)] : []),
      ...(rest > 0 ? [`The table leaves out ${counted(rest, 'clause')}, none worse than its last.`] : []),
      ...report.findings.map(findingBlock),
    ];
  },

  async rows(dir) {
    const written = (value: Artifact): string => (typeof value === 'string' ? value : JSON.stringify(value));
    return [
      [
        'clause',
        'status',
        'declared',
        'calls',
        'wrong',
        'reason',
        'control',
        'expect',
        'verdict',
        'artifact',
        'context',
      ],
      ...readAudit(dir).clauses.map(({ id, status, declared, calls, wrong, reason, counterexample: shown }) => [
        ...[id, status, declared, calls, wrong, reason ?? null],
        ...(shown
          ? [shown.control, shown.expect, shown.verdict, written(shown.artifact), written(shown.context)]
          : Array<null>(5).fill(null)),
      ]),
    ];
  },
};

function findingBlock(finding: Finding, index: number): string {
  const { counterexample, fault } = finding;
  const lines = counterexample ? counterexampleLines(counterexample).map((line) => line.replace(/^ {2}/, '')) : [];
  return [
    `### ${index + 1}. ${markdownText(findingText(finding))}`,
    ...(lines.length > 0 ? [fenced(lines, 'diff')] : []),
    `Likely fault: ${markdownText(fault)}`,
  ].join('\n\n');
}
