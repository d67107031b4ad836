import { structuredPatch } from 'diff';
import type { AuditReport, ClauseReport, Counterexample, Finding } from '../../audit/types.js';
import { canonicalJson } from '../../base/digest.js';
import { jsonText, parseExact } from '../../base/exact-json.js';
import { groupBy } from '../../base/maps.js';
import { counted, printable, printableLines } from '../../base/printable.js';
import { describeLabel } from '../../controls/labels.js';
import type { Artifact } from '../../spec/types.js';
import { faultOf, findingText, sentenceOf } from './sentences.js';
import { detailOf, VIEWS } from './views.js';

const MAX_FINDINGS_SHOWN = 10;
const MAX_WARNINGS_OF_A_KIND = 5;
const MAX_CLAUSE_LINES = 20;
/** So many errors have one cause, which follows the list and must not scroll away. */
const ERRORS_SHOWN = 3;
const MAX_QUOTED = 300;

/** The command that replays a control. Evidence keeps no command, since one may hold a key or a path. */
type ReplayOf = (control: string) => string;

export function renderAudit(report: AuditReport, replayOf?: ReplayOf): string {
  const { seed, findings, unmeasured } = report;
  const view = VIEWS[report.source];
  const hidden = findings.length - MAX_FINDINGS_SHOWN;
  const replay = replayOf ?? ((control) => `audit again with --seed ${seed} --control ${control}`);
  const sections = [
    [printable(view.title(report))],
    report.replayed === null ? clauseLines(report.clauses) : [],
    ...findings
      .slice(0, MAX_FINDINGS_SHOWN)
      .map((finding, index) => [
        printable(`${index + 1}. ${findingText(finding)}`),
        ...findingLines(finding, replay).map((line) => `   ${line}`),
      ]),
    hidden > 0 ? [`${counted(hidden, 'more finding')}: --json lists them all.`] : [],
    warningsOf(report).map((warning) => `warning: ${printable(warning)}`),
    unmeasured.map((note) => `not measured: ${printableLines(note).replaceAll('\n', '\n  ')}`),
    [...view.coverage(report), lastLine(report)].map(printable),
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

function clauseLines(clauses: ClauseReport[]): string[] {
  const line = (status: string, text: string): string => `  ${status.padEnd(14)}${text}`;
  const groups = groupBy(clauses, ({ status }) => status);
  const width = clauses.reduce((widest, { id }) => Math.max(widest, Math.min(40, id.length)), 0);
  return (['enforced', 'not-isolated', 'error', 'partial', 'blind'] as const).flatMap((status) => {
    const group = groups.get(status) ?? [];
    const folds = group.length > MAX_CLAUSE_LINES && status !== 'partial' && status !== 'blind';
    const shown = folds
      ? group.slice(0, status === 'enforced' ? 0 : status === 'error' ? ERRORS_SHOWN : MAX_CLAUSE_LINES)
      : group;
    const rest = counted(group.length - shown.length, shown.length > 0 ? 'more clause' : 'clause');
    return [
      ...shown.map((clause) => line(status, `${printable(clause.id).padEnd(width)}  ${detailOf(clause)}`)),
      ...(folds ? [line(status, `${rest} (--json lists them)`)] : []),
    ];
  });
}

/** A large schema may have one warning for each of hundreds of clauses. */
export function warningsOf({ warnings, notes }: AuditReport): string[] {
  const kinds = groupBy([...warnings.entries()], ([index]) => notes[index]?.kind);
  return [...kinds.values()].flatMap((alike) => {
    const shown = alike.slice(0, MAX_WARNINGS_OF_A_KIND).map(([, warning]) => warning);
    const rest = alike.length - shown.length;
    return rest > 0 ? [...shown, `${counted(rest, 'more warning')} of that kind: --json lists them.`] : shown;
  });
}

/** One thing that a finding shows: an example, or lines of code, and what to make of it. */
interface Exhibit {
  title?: string;
  counterexample?: Counterexample;
  lines?: string[];
  fault: string;
}

/** The finding's own example, then one for each further likely fault. */
export function exhibitsOf(finding: Finding): Exhibit[] {
  const groups = 'groups' in finding && finding.kind.startsWith('false-') ? finding.groups : [];
  const others = [...groupBy(groups, faultOf)].slice(1).map(([fault, [{ label, counterexample }]]) => ({
    title: `Also: ${describeLabel(label).what}`,
    counterexample,
    fault,
  }));
  return [
    { counterexample: finding.counterexample, lines: sentenceOf(finding).lines, fault: finding.fault },
    ...others,
  ];
}

export function findingLines(finding: Finding, replayOf: ReplayOf): string[] {
  return exhibitsOf(finding).flatMap(({ title, counterexample, lines = [], fault }) => [
    ...(title ? [printable(title)] : []),
    ...(counterexample ? counterexampleLines(counterexample) : []),
    ...lines.map((line) => `  ${printable(line)}`),
    ...(fault ? [`Likely fault: ${printable(fault)}`] : []),
    ...(counterexample ? [`Replay: ${printableLines(replayOf(counterexample.control))}`] : []),
  ]);
}

export function counterexampleLines({ good, artifact, context, reason }: Counterexample): string[] {
  const quoted = (text: string): string =>
    printable(text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}...` : text);
  return [
    ...diffLines(good, artifact).map((line) => `  ${line}`),
    ...(Object.keys(context).length > 0 ? [`Context: ${quoted(jsonText(context))}`] : []),
    ...(reason ? [`It said: ${quoted(reason)}`] : []),
  ];
}

function lastLine(report: AuditReport): string {
  const { result, findings, replayed } = report;
  if (result === 'fail') return `FAIL: ${counted(findings.length, 'finding')}.`;
  if (result === 'inconclusive') return 'INCONCLUSIVE: no finding, but not everything could be measured.';
  if (replayed !== null) return `PASS: no finding on control ${replayed}. The rest of the audit was not run.`;
  return `PASS: ${VIEWS[report.source].held(report)}, and no finding.`;
}

const MAX_LINES = 16;
const MAX_WIDTH = 160;
const LEAD = 40;

/** The lines that turn `good` into `artifact`, marked `-` and `+`. If the two are the same, the artifact itself. */
export function diffLines(good: Artifact, artifact: Artifact): string[] {
  const written = (value: Artifact): string =>
    typeof good === 'string' && typeof value === 'string' ? value : jsonText(parseExact(canonicalJson(value)), 2);
  const [before, after] = [written(good), written(artifact)];
  const patch = structuredPatch('', '', `${before}\n`, `${after}\n`, '', '', { context: 2, maxEditLength: 500 });
  const changes = patch?.hunks.flatMap(({ lines }, index) => (index > 0 ? [' ...', ...lines] : lines)) ?? [];
  const lines = changes.length > 0 ? changes : after.split('\n').map((line) => (before === after ? ' ' : '+') + line);
  return fold(lines.map((line, index) => `${line[0]} ${excerpt(line, counterpartOf(lines, index))}`));
}

/** The line that this one replaces or is replaced by. */
function counterpartOf(lines: string[], index: number): string {
  const [before, line, after] = [lines[index - 1], lines[index], lines[index + 1]];
  if (line?.startsWith('-') && after?.startsWith('+')) return after;
  return line?.startsWith('+') && before?.startsWith('-') ? before : '';
}

/** A long line is shown from where it differs, and by its end. */
function excerpt(line: string, counterpart: string): string {
  const [own, other] = [[...line.slice(1)], [...counterpart.slice(1)]];
  if (own.length === 0 && line[0] !== ' ') return '(empty line)';
  if (own.length <= MAX_WIDTH) return printable(own.join(''));
  const differs = own.findIndex((character, index) => character !== other[index]);
  const start = Math.max(0, (differs === -1 ? own.length : differs) - LEAD);
  const rest = own.slice(start);
  const gap = `[${counted(rest.length - MAX_WIDTH, 'more character')}]`;
  const shown =
    rest.length <= MAX_WIDTH + LEAD ? rest : [...rest.slice(0, MAX_WIDTH - LEAD), gap, ...rest.slice(-LEAD)];
  return (start > 0 ? '...' : '') + printable(shown.join(''));
}

function fold(lines: string[]): string[] {
  if (lines.length <= MAX_LINES + 1) return lines;
  const half = MAX_LINES / 2;
  return [...lines.slice(0, half), `  [${lines.length - MAX_LINES} more lines]`, ...lines.slice(-half)];
}
