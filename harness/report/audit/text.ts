import { faultOf, findingText, groupText, tallyOf } from '../../audit/sentences.js';
import type { AuditFinding, AuditReport, ClauseReport, Counterexample } from '../../audit/types.js';
import { jsonText } from '../../base/exact-json.js';
import { groupBy, groupsOf } from '../../base/maps.js';
import { counted, listed, printable, printableLines } from '../../base/printable.js';
import { shellWord } from '../../base/shell.js';
import { diffLines } from './diff-lines.js';
import { detailOf } from './views.js';

const MAX_FINDINGS_SHOWN = 10;
const MAX_NOTES_OF_A_KIND = 5;
const MAX_EXHIBITS = 5;
const MAX_NAMED = 10;
export const TALLY_TITLE = 'Wrong verdicts by kind:';
const MAX_CLAUSE_LINES = 20;
/** So many errors have one cause, which follows the list and must not scroll away. */
const ERRORS_SHOWN = 3;
const MAX_QUOTED = 300;

/** How to run one control again: `of` gives the text to copy, and `how` says what to do with it if it is no whole command. */
export interface Replay {
  how?: string;
  of(control: string): string;
}

/** Evidence keeps no command, since one may hold a key or a path. */
export function replayByFlags({ seed }: AuditReport): Replay {
  return { how: 'audit again with', of: (control) => `--seed ${shellWord(`${seed}`)} --control ${shellWord(control)}` };
}

export function renderAudit(report: AuditReport, replay = replayByFlags(report)): string {
  const { findings } = report;
  const hidden = findings.length - MAX_FINDINGS_SHOWN;
  const sections = [
    [printable(report.words.title)],
    report.replayed === null ? clauseLines(report.clauses) : [],
    ...findings
      .slice(0, MAX_FINDINGS_SHOWN)
      .map((finding, index) => [
        printable(`${index + 1}. ${findingText(finding)}`),
        ...findingLines(finding, replay).map((line) => `   ${line}`),
      ]),
    hidden > 0 ? [`${counted(hidden, 'more finding')}: --json lists them all.`] : [],
    report.accepted.map((finding) => printable(`accepted: ${acceptedText(finding)}`)),
    report.gone.map((id) => printable(`gone: ${goneText(id)}`)),
    notesOf(report, 'warning').map((warning) => `warning: ${printable(warning)}`),
    notesOf(report, 'unmeasured').map((note) => `not measured: ${printableLines(note).replaceAll('\n', '\n  ')}`),
    [...report.words.coverage, lastLine(report)].map(printable),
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

/** A large schema may have one note of a kind for each of hundreds of clauses. */
export function notesOf(report: AuditReport, severity: 'warning' | 'unmeasured'): string[] {
  const folded = severity === 'warning' ? report.words.warnings : undefined;
  if (folded) return folded;
  const notes = report.notes.filter((note) => note.severity === severity);
  const sentences = severity === 'warning' ? report.warnings : report.unmeasured;
  return groupsOf([...sentences.entries()], ([index]) => notes[index]?.kind).flatMap((alike) => {
    const shown = alike.slice(0, MAX_NOTES_OF_A_KIND).map(([, sentence]) => sentence);
    const rest = alike.length - shown.length;
    return rest > 0 ? [...shown, `${rest} more of that kind: --json lists them.`] : shown;
  });
}

export function acceptedText(finding: AuditFinding): string {
  return `${findingText(finding)} [${finding.id}]. ${finding.reason ? `Reason: ${finding.reason}` : 'No reason is given.'}`;
}

export function goneText(id: string): string {
  return `${id} was not found again. --update-baseline removes it from the baseline.`;
}

/** One thing that a finding shows: an example, or lines of code, and what to make of it. */
interface Exhibit {
  title?: string;
  counterexample?: Counterexample;
  lines?: string[];
  fault: string;
}

/** The finding's own example, then one for each further likely fault or kind of row. */
export function exhibitsOf(finding: AuditFinding): Exhibit[] {
  const groups = finding.kind === 'false-pass' || finding.kind === 'false-fail' ? finding.groups : [];
  const others = groupsOf(groups, (group) => JSON.stringify([faultOf(group), group.trait]))
    .slice(1, MAX_EXHIBITS)
    .map(([group]) => ({
      title: `Also: ${groupText(group)}`,
      counterexample: group.counterexample,
      fault: faultOf(group),
    }));
  const { counterexample, grown, beyond } = finding;
  const fault = groups[0] ? faultOf(groups[0]) : finding.fault;
  const title =
    grown &&
    `The baseline accepts this id, but the fault now goes further than its entry says (${beyond?.join('; ')}).`;
  return [{ title, counterexample, lines: finding.lines ?? finding.reproduce?.split('\n'), fault }, ...others];
}

export function findingLines(finding: AuditFinding, { how, of }: Replay): string[] {
  const exhibits = exhibitsOf(finding).flatMap(({ title, counterexample, lines = [], fault }) => [
    ...(title ? [printable(title)] : []),
    ...(counterexample ? counterexampleLines(counterexample) : []),
    ...lines.map((line) => `  ${printable(line)}`),
    ...(fault ? [`Likely fault: ${printable(fault)}`] : []),
    ...(counterexample ? [`Replay: ${how ? `${how} ` : ''}${printableLines(of(counterexample.control))}`] : []),
  ]);
  const tally = tallyOf(finding).map((line) => `  ${printable(line)}`);
  return [...exhibits, ...(tally.length > 0 ? [TALLY_TITLE, ...tally] : []), `Id: ${printable(finding.id)}`];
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

/** Scripts and hurried people read this line alone, so it also says what was not tested. */
function lastLine(report: AuditReport): string {
  const { result, findings, accepted, replayed } = report;
  const noun = accepted.length > 0 ? 'new finding' : 'finding';
  const verdicts = {
    fail: `FAIL: ${counted(findings.length, noun)}.`,
    inconclusive: `INCONCLUSIVE: no ${noun}, but not everything could be measured.`,
    pass:
      replayed === null
        ? `PASS: ${report.words.held}, and no ${noun}.`
        : `PASS: no ${noun} on control ${replayed}. The rest of the audit was not run.`,
  };
  const untested = untestedText(report);
  return [
    verdicts[result],
    accepted.length > 0 && `The baseline accepts ${accepted.length}.`,
    untested && `Not tested: ${untested}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function untestedText({ untested, clauses, examples, replayed }: AuditReport): string {
  if (replayed !== null) return '';
  const partly = clauses
    .filter(({ id, parts }) => parts?.untested.length && !untested.includes(id))
    .map(({ id }) => id);
  const left = examples ? examples.total - examples.tested : 0;
  return [
    listed(untested, MAX_NAMED),
    partly.length > 0 && `parts of ${listed(partly, MAX_NAMED)}`,
    left > 0 && untested.length < clauses.length && counted(left, 'example'),
  ]
    .filter(Boolean)
    .join('; ');
}
