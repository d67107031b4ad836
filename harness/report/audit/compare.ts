import { readAudit, repeatsTrials, type StoredAudit } from '../../audit/derive.js';
import { compareJudges, type JudgeChange, judgeChangeText } from '../../audit/judging/compare.js';
import { findingText } from '../../audit/sentences.js';
import { readSuite } from '../../audit/suite.js';
import type { AuditFinding, AuditReport } from '../../audit/types.js';
import { printable } from '../../base/printable.js';
import { differingParts } from '../../evidence/folder.js';
import { type Changes, diffReports } from '../../findings/diff.js';
import { type Result, worstOf } from '../../findings/finding.js';
import { changeLines } from '../entries.js';
import type { Compared } from '../types.js';

interface AuditChanges extends Changes<AuditFinding> {
  clauses: { id: string; before: string | null; after: string | null }[];
  judge?: JudgeChange;
}

/** Findings are matched by id, so the two may have different seeds. Only a new one fails. */
export async function diffAudits(first: string, second: string): Promise<Compared> {
  const [a, b] = [await readAudit(first), await readAudit(second)];
  const changes = compare(a, b);
  const plan = differingParts(a.evidence.header.plan, b.evidence.header.plan);
  const lines = [
    ...Object.entries({ A: a.report, B: b.report }).map(
      ([side, report]) => `${side}: ${report.words.title}: ${report.result}`,
    ),
    ...(plan.length > 0 ? [`Their plans differ in: ${plan.join(', ')}.`] : []),
    '',
    ...linesOf(changes),
  ];
  return { result: changes.result, data: { ...changes, plan }, render: () => rendered(lines, changes.result) };
}

export async function diffSuites(first: string, second: string): Promise<Compared> {
  const [a, b] = [await readSuite(first), await readSuite(second)];
  const audits = [...new Set([...a.suite.audits, ...b.suite.audits].map(({ name }) => name))].map((name) => {
    const [before, after] = [a, b].map(({ stored }) => stored.get(name));
    return { name, inA: before !== undefined, changes: after ? compare(before, after) : null };
  });
  const result = worstOf(audits.map(({ changes }) => changes?.result ?? 'inconclusive'));
  const lines = audits.flatMap(({ name, inA, changes }) => [
    `${name}${inA ? '' : ' (not run in A)'}`,
    ...(changes ? linesOf(changes) : ['It did not run in B.']).map((line) => `  ${line}`),
  ]);
  return { result, data: { result, audits }, render: () => rendered(lines, result) };
}

function compare(before: StoredAudit | undefined, after: StoredAudit): AuditChanges {
  const [a, b] = [before?.report, after.report];
  const statusIn = (report: AuditReport | undefined, id: string) =>
    report?.clauses.find((clause) => clause.id === id)?.status ?? null;
  const ids = new Set([...(a?.clauses ?? []), ...b.clauses].map(({ id }) => id));
  const clauses = [...ids]
    .map((id) => ({ id, before: statusIn(a, id), after: statusIn(b, id) }))
    .filter((one) => a && one.before !== one.after);
  const changes = diffReports(a, b, {
    lookedFor: ({ clause }) =>
      b.complete && (clause === null || (statusIn(b, clause) !== null && !b.untested.includes(clause))),
    sameTrials: a?.complete && a.spec.digest === b.spec.digest && repeatsTrials(after.evidence.header.plan, a.seed),
  });
  const lostClause = clauses.some(({ id, before: was }) => was === 'enforced' && b.untested.includes(id));
  return {
    ...changes,
    result: worstOf([changes.result, b.complete && !lostClause ? 'pass' : 'inconclusive']),
    clauses,
    judge: compareJudges(before?.judging, after.judging),
  };
}

function linesOf(changes: AuditChanges): string[] {
  const lines = [
    ...changes.clauses.map(
      ({ id, before, after }) => `${'clause'.padEnd(16)}${id}: ${before ?? 'absent'} -> ${after ?? 'absent'}`,
    ),
    ...changeLines(changes, findingText),
  ];
  if (changes.judge) return [...lines, judgeChangeText(changes.judge)];
  return lines.length > 0 ? lines : ['No finding in either, and no change.'];
}

function rendered(lines: string[], result: Result): string {
  const last = {
    fail: 'FAIL: B has a finding that A lacks, or one that has grown.',
    inconclusive: 'INCONCLUSIVE: no new finding, but B measured too little to tell.',
    pass: 'PASS: B has no new finding.',
  };
  return [...lines, '', last[result]].map(printable).join('\n');
}
