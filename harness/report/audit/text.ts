import type { Origin } from '../../audit/origin.js';
import { faultOf, findingText, groupText, tallyOf } from '../../audit/sentences.js';
import type { AuditFinding, AuditReport, ClauseReport, Counterexample } from '../../audit/types.js';
import { jsonText } from '../../base/exact-json.js';
import { groupBy, groupsOf } from '../../base/maps.js';
import { counted, excerpt, listed, printable, printableLines } from '../../base/printable.js';
import { shellWord } from '../../base/shell.js';
import { facts, note, quote } from '../blocks.js';
import { baselineLines, blockLines, byCause, entryOf } from '../entries.js';
import type { Block } from '../page.js';
import type { Entry } from '../types.js';
import { detailOf } from './clauses.js';
import { diffLines } from './diff-lines.js';
import { type WarningsShown, warningLines } from './warnings.js';

const MAX_FINDINGS_SHOWN = 10;
const MAX_NOTES_OF_A_KIND = 5;
const MAX_EXHIBITS = 5;
const MAX_NAMED = 10;
const MAX_CLAUSE_LINES = 20;
/** So many errors have one cause, which follows the list and must not scroll away. */
const ERRORS_SHOWN = 3;
const MAX_QUOTED = 300;

/** How to run one control again: `of` gives the text to copy, and `how` says what to do with it if it is no whole command. */
export interface Replay {
  how?: string;
  of(control: string): string;
}

/** The command of a stored audit. The shell asks for each value that was not kept, and stops if it is not set. */
export function storedReplay({ seed }: AuditReport, origin?: Origin): Replay {
  const flags = (control: string): string => `--seed ${shellWord(`${seed}`)} --control ${shellWord(control)}`;
  if (!origin?.words) return { how: 'audit again with', of: flags };
  const variables: string[] = [];
  const words = origin.words.map((word, index, all) => {
    if (word !== null) return shellWord(word);
    const name = `AUDIT${String(all[index - 1])
      .replace(/\W+/g, '_')
      .toUpperCase()}`;
    variables.push(variables.includes(name) ? `${name}_${variables.length + 1}` : name);
    return `"\${${variables.at(-1)}:?}"`;
  });
  return {
    how: variables.length > 0 ? `set ${listed(variables, 9)}, which no report keeps, and run` : undefined,
    of: (control) => `npx mustfail audit ${words.join(' ')} ${flags(control)}`,
  };
}

export function warningsShown(all = false): WarningsShown {
  return all ? 'all' : { rest: '--warnings shows all' };
}

export function renderAudit(
  report: AuditReport,
  replay = storedReplay(report),
  warnings: WarningsShown = { rest: 'report.warnings holds all' },
): string {
  const entries = byCause(report.findings.map((finding) => findingEntry(finding, replay)));
  const hidden = entries.length - MAX_FINDINGS_SHOWN;
  const sections = [
    [printable(report.words.title)],
    report.replayed === null ? clauseLines(report.clauses) : [],
    ...entries
      .slice(0, MAX_FINDINGS_SHOWN)
      .map(({ title, blocks }, index) => [
        printable(`${index + 1}. ${title}`),
        ...blockLines(blocks).map((line) => `   ${line}`),
      ]),
    hidden > 0 ? [`${counted(hidden, 'more finding')}: --json lists them all.`] : [],
    (report.words.against ?? []).map((line, at) => `${at > 0 ? '  ' : ''}${printable(line)}`),
    baselineLines({ ...report, findings: [] }, findingText),
    warningLines(report, warnings).map(printable),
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

/** The finding's own example, then one for each further likely fault or kind of row. */
export function findingEntry(finding: AuditFinding, replay: Replay): Entry {
  const groups = finding.kind === 'false-pass' || finding.kind === 'false-fail' ? finding.groups : [];
  const others = groupsOf(groups, (group) => JSON.stringify([faultOf(group), group.trait])).slice(1, MAX_EXHIBITS);
  const { counterexample, clause, lines = finding.reproduce?.split('\n') } = finding;
  const tally = tallyOf(finding);
  const blocks = [
    ...exhibit(counterexample, groups[0] ? faultOf(groups[0]) : finding.fault, replay, lines),
    ...others.flatMap(([group]) => [
      note(`Also: ${groupText(group)}`),
      ...exhibit(group.counterexample, faultOf(group), replay),
    ]),
    ...(tally.length > 0 ? [quote('Wrong verdicts by kind:', tally.map(printable).join('\n'))] : []),
  ];
  const link = counterexample && { open: counterexample.control };
  return entryOf(finding, clause === null ? [] : [clause], { title: findingText(finding), link, blocks });
}

function exhibit(example: Counterexample | undefined, fault: string, { how, of }: Replay, lines?: string[]): Block[] {
  const { context = {}, reason = '' } = example ?? {};
  const given = Object.keys(context).length > 0 ? jsonText(context) : '';
  const blocks: (Block | undefined)[] = [
    example && { type: 'diff', lines: diffLines(example.good, example.artifact) },
    facts({ Context: excerpt(given, MAX_QUOTED), 'It said': excerpt(reason, MAX_QUOTED) }),
    // Code is never shortened, since it is there to be run.
    lines && { type: 'quote', label: '', text: lines.map(printable).join('\n'), code: true },
    facts({ 'Likely fault': fault }),
    example && { type: 'quote', label: `Replay: ${how ?? ''}`.trim(), text: of(example.control), command: true },
  ];
  return blocks.filter((block): block is Block => block !== undefined && !(block.type === 'facts' && !block.facts[0]));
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
