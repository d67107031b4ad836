// What mustfail says of the members of one folder, and where that is not what it should say.
import type { AuditFinding } from '../../harness/audit/types.js';
import { groupBy } from '../../harness/base/maps.js';
import { type Member, membersOf, type Report, reportOf } from './members.js';

const MAX_ENTRIES = 2;

export interface Outcome {
  member: Member;
  report: Report;
  result: 'cleared' | 'accused' | 'found' | 'warned' | 'missed' | 'not measured';
  /** The findings, as a report numbers them. */
  entries: AuditFinding[][];
  /** Of a faulty member, only those that the folder's first sound member does not get. */
  warnings: AuditFinding[];
}

export async function outcomesOf(folder: string, seed: number): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const member of await membersOf(folder)) {
    const report = await reportOf(member, seed);
    const usual = new Set(member.sound ? [] : outcomes[0]?.warnings.map(({ id }) => id));
    const warnings = (report.notes ?? []).filter(({ id, severity }) => severity === 'warning' && !usual.has(id));
    const entries = [...groupBy(report.findings, ({ id, cause }) => cause ?? id).values()];
    outcomes.push({ member, report, result: resultOf(member, report, warnings), entries, warnings });
  }
  return outcomes;
}

function resultOf({ sound }: Member, { result }: Report, warnings: AuditFinding[]): Outcome['result'] {
  if (result === 'inconclusive') return 'not measured';
  if (sound) return result === 'pass' ? 'cleared' : 'accused';
  return result === 'fail' ? 'found' : warnings.length > 0 ? 'warned' : 'missed';
}

/** The likely causes that a report prints for a finding. */
export function causesOf(finding: AuditFinding): string[] {
  const ofGroups = 'groups' in finding ? finding.groups.map(({ cause }) => cause) : [];
  return [...new Set([finding.cause, ...ofGroups])].filter((cause) => cause !== undefined);
}

/** What must hold on every seed. */
export function problemsOf({ member, report, result, entries }: Outcome): string[] {
  const { folder, title, sound, causes = [], fault, missed, accused } = member;
  const untrue = [...new Set([...report.findings, ...(report.notes ?? [])].flatMap(causesOf))].filter(
    (cause) => !causes.includes(cause),
  );
  return [
    !sound && !fault && 'it needs a "fault"',
    result === 'not measured' &&
      !missed &&
      `it was not measured: ${report.notes?.map(({ summary }) => summary).join(' ')}`,
    result === 'accused' && !accused && `it is sound, and got ${report.findings.map(({ id }) => id).join(', ')}`,
    result === 'missed' && !missed && 'it was missed',
    entries.length > MAX_ENTRIES && `its one fault got ${entries.length} entries`,
    untrue.length > 0 && !accused && `its "causes" lack ${untrue.join(', ')}`,
  ].flatMap((problem) => (problem ? `${folder}/${title}: ${problem}` : []));
}

/** A folder's `expected.txt`. */
export function listOf(outcomes: Outcome[]): string {
  const lines = outcomes.flatMap(({ member, result, entries, warnings }) => [
    `${member.title}: ${result}`,
    ...entries.map((findings, index) => {
      const causes = [...new Set(findings.flatMap(causesOf))];
      return `  ${index + 1}. ${findings.map(({ id }) => id).join(', ')} (${causes.join(', ') || 'no cause given'})`;
    }),
    ...(result === 'found'
      ? []
      : warnings.map((one) => `  warning ${one.id}${causesOf(one).map((cause) => ` (${cause})`)}`)),
  ]);
  return `${lines.join('\n')}\n`;
}
