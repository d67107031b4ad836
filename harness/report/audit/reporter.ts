import { readAudit } from '../../audit/derive.js';
import { findingText, tallyOf } from '../../audit/sentences.js';
import type { AuditFinding, AuditReport, ClauseReport } from '../../audit/types.js';
import { jsonText } from '../../base/exact-json.js';
import { counted } from '../../base/printable.js';
import { facts, fold, note, quote } from '../blocks.js';
import { fenced, leadBlocks, lineText } from '../formats/markdown.js';
import { markdownTable, markdownText } from '../ledger/markdown.js';
import { type Block, type Lead, SIGNS, type Step } from '../page.js';
import { MARK_OF, type Reporter, type Suite, type TestCase } from '../types.js';
import { diffLines } from './diff-lines.js';
import {
  acceptedText,
  counterexampleLines,
  exhibitsOf,
  findingLines,
  goneText,
  notesOf,
  type Replay,
  renderAudit,
  replayByFlags,
  TALLY_TITLE,
  untestedText,
} from './text.js';
import { detailOf, MARK_OF_STATUS, worstFirst } from './views.js';

const MAX_CLAUSES_SUMMARISED = 100;
export const BADGES = { pass: 'Pass', fail: 'Fail', inconclusive: 'Inconclusive' };

export const auditReporter: Reporter = {
  terminal: async (dir) => renderAudit((await readAudit(dir)).report),
  suite: async (dir) => testSuiteOf((await readAudit(dir)).report),
  summary: async (dir) => summaryOf((await readAudit(dir)).report),
  async page(dir, tell) {
    const audit = await readAudit(dir);
    const { report } = audit;
    const overview = (await audit.source.details()).overview(audit, tell);
    return { lead: leadOf(report), findings: findingSteps(report), ...overview };
  },
  async rows(dir) {
    const audit = await readAudit(dir);
    return (await audit.source.details()).rows(audit);
  },
};

export function leadOf(report: AuditReport): Lead {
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

/** The accepted findings follow the others, and stay as visible. */
export function findingSteps(report: AuditReport, replay = replayByFlags(report)): Step[] {
  return [...report.findings, ...report.accepted].map((finding) => {
    const exhibits = exhibitsOf(finding).flatMap(({ title, counterexample: example, lines, fault }) => {
      const context = example && Object.keys(example.context).length > 0 ? jsonText(example.context) : undefined;
      return [
        title && note(title),
        example && ({ type: 'diff', lines: diffLines(example.good, example.artifact) } as const),
        lines && quote('', lines.join('\n')),
        facts({ Context: context, 'It said': example?.reason, 'Likely fault': fault }),
        example && quote(replayTitle(replay), replay.of(example.control)),
      ];
    });
    const tally = tallyOf(finding);
    const accepted = finding.severity === 'accepted';
    const blocks = [
      ...exhibits,
      tally.length > 0 && quote(TALLY_TITLE, tally.join('\n')),
      facts({ Id: finding.id }),
    ].filter((block): block is Block => Boolean(block));
    return {
      title: `${accepted ? 'Accepted. ' : ''}${findingText(finding)}`,
      mark: accepted ? 'unsure' : 'bad',
      link: finding.counterexample && { open: finding.counterexample.control },
      blocks: accepted
        ? [facts({ Reason: finding.reason || 'None is given.' }), fold('What was found', blocks)]
        : blocks,
    };
  });
}

const replayTitle = ({ how }: Replay): string => (how ? `To replay it, ${how}:` : 'To replay it:');

/** `name` is the audit's in a suite. */
export function summaryOf(report: AuditReport, replay = replayByFlags(report), name?: string): string[] {
  const clauses = report.replayed === null ? worstFirst(report) : [];
  const rows = clauses
    .slice(0, MAX_CLAUSES_SUMMARISED)
    .map((clause) => [clause.id, `${SIGNS[MARK_OF_STATUS[clause.status]]} ${clause.status}`, detailOf(clause)]);
  const rest = clauses.length - rows.length;
  const lead = leadOf(report);
  return [
    ...leadBlocks(name === undefined ? lead : { ...lead, finding: `${name}: ${lead.finding}` }),
    ...(rows.length > 0 ? [markdownTable(['Clause', 'Status', 'Detail'], rows)] : []),
    ...(rest > 0 ? [`The table leaves out ${counted(rest, 'clause')}, none worse than its last.`] : []),
    ...report.findings.map((finding, index) => findingBlock(finding, index + 1, replay)),
    ...(report.accepted.length > 0 ? [`### Accepted\n\n${bullets(report.accepted.map(acceptedText))}`] : []),
  ];
}

const bullets = (lines: string[]): string => lines.map((line) => `- ${lineText(line)}`).join('\n');

function findingBlock(finding: AuditFinding, number: number, replay: Replay): string {
  const exhibits = exhibitsOf(finding).flatMap(({ title, counterexample, lines, fault }) => [
    title && markdownText(title),
    counterexample &&
      fenced(
        counterexampleLines(counterexample).map((line) => line.replace(/^ {2}/, '')),
        'diff',
      ),
    lines && fenced(lines),
    fault && `Likely fault: ${markdownText(fault)}`,
    counterexample && `${replayTitle(replay)}\n\n${fenced([replay.of(counterexample.control)], 'sh')}`,
  ]);
  const tally = tallyOf(finding);
  return [
    `### ${number}. ${markdownText(findingText(finding))}`,
    ...exhibits,
    tally.length > 0 && `${TALLY_TITLE}\n\n${bullets(tally)}`,
    `Id: ${markdownText(finding.id)}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** A test a clause, and one for what concerns no clause, so that the suite is green only if the audit passed. */
export function testSuiteOf(report: AuditReport, replay = replayByFlags(report)): Suite {
  const { spec, seed, clauses, findings, accepted, unmeasured, warnings, gone, replayed } = report;
  const ids = new Set(clauses.map(({ id }) => id));
  const about = (list: AuditFinding[], id: string | null): AuditFinding[] =>
    list.filter(({ clause }) => (clause !== null && ids.has(clause) ? clause : null) === id);
  const linesOf = (id: string | null): string[] => [
    ...about(findings, id).flatMap((finding) => [findingText(finding), ...findingLines(finding, replay)]),
    ...about(accepted, id).map((finding) => `accepted: ${acceptedText(finding)}`),
  ];
  const clauseResult = ({ id, status }: ClauseReport): TestCase['result'] => {
    if (about(findings, id).length > 0) return 'fail';
    if (replayed !== null || about(accepted, id).length > 0) return 'skipped';
    if (status === 'enforced') return 'pass';
    return status === 'error' && report.result !== 'pass' ? 'inconclusive' : 'skipped';
  };
  const tests = clauses.map((clause): TestCase => {
    const message = `${clause.status}: ${detailOf(clause)}`;
    return { name: clause.id, result: clauseResult(clause), message, details: [message, ...linesOf(clause.id)] };
  });
  const [general] = about(findings, null);
  const whole: TestCase = {
    name: 'the verifier as a whole',
    result: general ? 'fail' : unmeasured.length > 0 ? 'inconclusive' : 'pass',
    message: general ? findingText(general) : (unmeasured[0] ?? ''),
    details: [
      ...linesOf(null),
      ...unmeasured,
      ...warnings.map((warning) => `warning: ${warning}`),
      ...gone.map((id) => `gone: ${goneText(id)}`),
    ],
  };
  const properties = { spec: spec.digest, version: `${spec.version}`, seed: `${seed}` };
  return { name: `mustfail.audit.${spec.id}`, properties, tests: [...tests, whole] };
}
