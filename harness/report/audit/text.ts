import { groupBy } from '../../audit/derive/outcomes.js';
import { percent } from '../../audit/derive/rates.js';
import { MAX_FINDINGS_SHOWN } from '../../audit/gather.js';
import type { AuditReport, ClauseReport, Counterexample, Finding, Rate } from '../../audit/types.js';
import { counted, printable, printableLines } from '../../base/printable.js';
import { diffLines } from './diff.js';

const MAX_CLAUSE_LINES = 20;
/** So many errors have one cause, which follows the list and must not scroll away. */
const ERRORS_SHOWN = 3;
const MAX_QUOTED = 300;

/** The command that replays a control. Evidence keeps no command, since one may hold a key or a path. */
type ReplayOf = (control: string) => string;

export function renderAudit(report: AuditReport, replayOf?: ReplayOf): string {
  const { spec, seed, findings, warnings, unmeasured } = report;
  const hidden = findings.length - MAX_FINDINGS_SHOWN;
  const replay = replayOf ?? ((control) => `audit again with --seed ${seed} --control ${control}`);
  const sections = [
    [printable(`Audit against ${spec.id} version ${spec.version}, seed ${seed}`)],
    report.replayed === null ? clauseLines(report.clauses) : [],
    ...findings.slice(0, MAX_FINDINGS_SHOWN).map((finding, index) => findingLines(finding, index + 1, replay)),
    hidden > 0 ? [`${counted(hidden, 'more finding')}: --json lists them all.`] : [],
    warnings.map((warning) => `warning: ${printable(warning)}`),
    unmeasured.map((note) => `not measured: ${printableLines(note).replaceAll('\n', '\n  ')}`),
    [...coverageLines(report), headlineOf(report)],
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

export function detailOf({ calls, wrong, reason, declared }: ClauseReport): string {
  const detail = reason ?? `${wrong} of ${counted(calls, 'verdict')} wrong`;
  return declared ? `${detail} (declared, not proved)` : detail;
}

export function findingText({ clause, summary }: Finding): string {
  return `${clause === null ? 'The' : `${clause}: the`} verifier ${summary}`;
}

function findingLines(finding: Finding, number: number, replayOf: ReplayOf): string[] {
  const { fault, counterexample } = finding;
  const body = [
    ...(counterexample ? counterexampleLines(counterexample) : []),
    `Likely fault: ${printable(fault)}`,
    ...(counterexample ? [`Replay: ${printableLines(replayOf(counterexample.control))}`] : []),
  ];
  return [printable(`${number}. ${findingText(finding)}`), ...body.map((line) => `   ${line}`)];
}

export function counterexampleLines({ good, artifact, context, reason }: Counterexample): string[] {
  const quoted = (text: string): string =>
    printable(text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}...` : text);
  return [
    ...diffLines(good, artifact).map((line) => `  ${line}`),
    ...(Object.keys(context).length > 0 ? [`Context: ${quoted(JSON.stringify(context))}`] : []),
    ...(reason ? [`It said: ${quoted(reason)}`] : []),
  ];
}

export function coverageLines({
  clauses,
  untested,
  controls,
  calls,
  longest,
  model,
  rates,
  repeats,
}: AuditReport): string[] {
  const tested = `${clauses.length - untested.length} of ${counted(clauses.length, 'clause')}`;
  const lines = [`Tested ${tested} with ${counted(controls.run, 'control')} in ${counted(calls, 'call')}.`];
  if (longest > 0) lines.push(`Longest artifact probed: ${counted(longest, 'character')}.`);
  if (model) {
    lines.push(`${counted(model.calls, 'model call')}. Faults injected: ${model.faultsInjected.join(', ') || 'none'}.`);
  }
  if (repeats > 1 || model || rates.falsePass.tolerated > 0 || rates.falseFail.tolerated > 0) {
    lines.push(rateLine('Known-bad passed', rates.falsePass), rateLine('Known-good rejected', rates.falseFail));
  }
  return lines;
}

function rateLine(name: string, { wrong, errors, calls, interval, tolerated }: Rate): string {
  if (errors === calls) return `${name}: not measured.`;
  const range = `95% interval ${percent(interval.low)} to ${percent(interval.high)}`;
  return `${name}: ${wrong} of ${calls} (${range}; tolerated: ${percent(tolerated)}).${errors > 0 ? ` ${errors} of them gave no verdict.` : ''}`;
}

function headlineOf({ result, findings, clauses, replayed }: AuditReport): string {
  if (result === 'fail') return `FAIL: ${counted(findings.length, 'finding')}.`;
  if (result === 'inconclusive') return 'INCONCLUSIVE: no finding, but not everything could be measured.';
  if (replayed !== null)
    return `PASS: no finding on control ${printable(replayed)}. The rest of the audit was not run.`;
  const enforced = clauses.filter(({ status }) => status === 'enforced').length;
  return `PASS: ${enforced} of ${counted(clauses.length, 'clause')} enforced, and no finding.`;
}
