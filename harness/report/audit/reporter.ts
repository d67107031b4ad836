import { readAudit, type StoredAudit } from '../../audit/derive.js';
import type { AuditReport, ClauseReport, Finding, SourceName } from '../../audit/types.js';
import { jsonText } from '../../base/exact-json.js';
import { counted } from '../../base/printable.js';
import { facts } from '../blocks.js';
import { fenced, leadBlocks } from '../formats/markdown.js';
import { markdownTable, markdownText } from '../ledger/markdown.js';
import { type Block, type Lead, type Overview, SIGNS, type Step } from '../page.js';
import { type CsvRow, MARK_OF, type Reporter, type Suite, type Tell, type TestCase } from '../types.js';
import { findingText } from './sentences.js';
import { counterexampleLines, diffLines, exhibitsOf, findingLines, renderAudit, warningsOf } from './text.js';
import { detailOf, MARK_OF_STATUS, VIEWS, worstFirst } from './views.js';

const MAX_CLAUSES_SUMMARISED = 100;
const BADGES = { pass: 'Pass', fail: 'Fail', inconclusive: 'Inconclusive' };

/** The parts of a report that are made from a source's own lines of evidence. */
interface Details {
  overview(audit: StoredAudit, tell: Tell): Omit<Overview, 'findings'>;
  rows(audit: StoredAudit): CsvRow[];
}

const DETAILS: Record<SourceName, () => Promise<Details>> = {
  spec: () => import('./spec-details.js'),
};

export const auditReporter: Reporter = {
  terminal: async (dir) => renderAudit((await readAudit(dir)).report),
  suite: async (dir) => testSuiteOf((await readAudit(dir)).report),
  summary: async (dir) => summaryOf((await readAudit(dir)).report),
  async page(dir, tell) {
    const audit = await readAudit(dir);
    const { report } = audit;
    const overview = (await DETAILS[report.source]()).overview(audit, tell);
    return { lead: leadOf(report), findings: report.findings.map(findingStep), ...overview };
  },
  async rows(dir) {
    const audit = await readAudit(dir);
    return (await DETAILS[audit.report.source]()).rows(audit);
  },
};

function leadOf(report: AuditReport): Lead {
  const { spec, result, unmeasured, replayed } = report;
  const view = VIEWS[report.source];
  return {
    name: `audit of ${spec.id}`,
    mark: MARK_OF[result],
    badge: BADGES[result],
    finding: leadSentence(report),
    headline: `${view.title(report)}.`,
    sentences: [
      ...(replayed === null ? [] : [`Only control ${replayed} was replayed. The rest of the audit was not run.`]),
      ...view.coverage(report),
      ...unmeasured.map((note) => `Not measured: ${note}`),
      ...warningsOf(report).map((warning) => `Warning: ${warning}`),
    ],
  };
}

function leadSentence(report: AuditReport): string {
  const { result, findings, replayed, source } = report;
  const own = replayed === null ? VIEWS[source].lead?.(report) : undefined;
  if (own) return own;
  if (findings[0]) return `${findingText(findings[0])}.`;
  if (result === 'inconclusive') return 'There is no finding, but not everything could be measured.';
  return replayed === null
    ? `No finding: ${VIEWS[source].held(report)}.`
    : `There is no finding on control ${replayed}.`;
}

function findingStep(finding: Finding): Step {
  const blocks = exhibitsOf(finding).flatMap(({ title, counterexample: example, lines, fault }): Block[] => {
    const context = example && Object.keys(example.context).length > 0 ? jsonText(example.context) : undefined;
    return [
      ...(title ? [{ type: 'note', text: title } as const] : []),
      ...(example ? [{ type: 'diff', lines: diffLines(example.good, example.artifact) } as const] : []),
      ...(lines ? [{ type: 'quote', label: '', text: lines.join('\n') } as const] : []),
      facts({ Context: context, 'It said': example?.reason, 'Likely fault': fault }),
    ];
  });
  const link = finding.counterexample && { open: finding.counterexample.control };
  return { title: findingText(finding), mark: 'bad', link, blocks };
}

function summaryOf(report: AuditReport): string[] {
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
}

function findingBlock(finding: Finding, index: number): string {
  const exhibits = exhibitsOf(finding).flatMap(({ title, counterexample, lines, fault }) => [
    title && markdownText(title),
    counterexample &&
      fenced(
        counterexampleLines(counterexample).map((line) => line.replace(/^ {2}/, '')),
        'diff',
      ),
    lines && fenced(lines),
    fault && `Likely fault: ${markdownText(fault)}`,
  ]);
  return [`### ${index + 1}. ${markdownText(findingText(finding))}`, ...exhibits].filter(Boolean).join('\n\n');
}

/** A test a clause, and one for what concerns no clause, so that the suite is green only if the audit passed. */
function testSuiteOf(report: AuditReport): Suite {
  const { spec, seed, clauses, findings, unmeasured, warnings } = report;
  const general = findings.filter(({ clause }) => clause === null);
  const whole: TestCase = {
    name: 'the verifier as a whole',
    result: general.length > 0 ? 'fail' : unmeasured.length > 0 ? 'inconclusive' : 'pass',
    message: general[0] ? findingText(general[0]) : (unmeasured[0] ?? ''),
    details: [
      ...general.flatMap((finding) => failureLines(finding, report)),
      ...unmeasured,
      ...warnings.map((warning) => `warning: ${warning}`),
    ],
  };
  return {
    name: `mustfail.audit.${spec.id}`,
    properties: { spec: spec.digest, version: `${spec.version}`, seed: `${seed}` },
    tests: [...clauses.map((clause) => testOf(clause, report)), whole],
  };
}

function testOf(clause: ClauseReport, report: AuditReport): TestCase {
  const findings = report.findings.filter((finding) => finding.clause === clause.id);
  const message = `${clause.status}: ${detailOf(clause)}`;
  const result = findings.length > 0 ? 'fail' : clauseResult(clause, report);
  return {
    name: clause.id,
    result,
    message,
    details: [message, ...findings.flatMap((finding) => failureLines(finding, report))],
  };
}

function clauseResult({ status }: ClauseReport, { replayed }: AuditReport): TestCase['result'] {
  if (status === 'blind' || status === 'partial') return 'fail';
  if (replayed !== null || status === 'not-isolated') return 'skipped';
  return status === 'error' ? 'inconclusive' : 'pass';
}

function failureLines(finding: Finding, { seed }: AuditReport): string[] {
  return [
    findingText(finding),
    ...findingLines(finding, (control) => `audit again with --seed ${seed} --control ${control}`),
  ];
}
