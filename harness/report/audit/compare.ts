import { type Result, worstOf } from '../../../ledger/result.js';
import { covers, extentOf, isCountable, kindsBeyond, wrongByKind } from '../../audit/baseline.js';
import { measuredAll, readAudit } from '../../audit/derive.js';
import { findingText } from '../../audit/sentences.js';
import { readSuite } from '../../audit/suite.js';
import type { AuditReport, Finding } from '../../audit/types.js';
import { printable } from '../../base/printable.js';
import { differingParts } from '../../evidence/folder.js';
import type { Compared } from '../../evidence/types.js';

type Brief = Pick<Finding, 'id' | 'kind' | 'clause' | 'summary'>;

interface Changes {
  result: Result;
  /** Only in B, or going further there. */
  added: Brief[];
  gone: Brief[];
  /** Only in A, where B did not measure enough to say that they are gone. */
  unseen: Brief[];
  kept: Brief[];
  warnings: { added: Brief[]; gone: Brief[] };
  clauses: { id: string; before: string | null; after: string | null }[];
}

/** Findings are matched by id, so the two may have different seeds. Only a new one fails. */
export async function diffAudits(first: string, second: string): Promise<Compared> {
  const [a, b] = [await readAudit(first), await readAudit(second)];
  const changes = compare(a.report, b.report);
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
  const [a, b] = [(await readSuite(first)).suite.audits, (await readSuite(second)).suite.audits];
  const audits = [...new Set([...a, ...b].map(({ name }) => name))].map((name) => {
    const [before, after] = [a, b].map((side) => side.find((audit) => audit.name === name)?.report);
    return { name, inA: before !== undefined, changes: after ? compare(before, after) : null };
  });
  const result = worstOf(audits.map(({ changes }) => changes?.result ?? 'inconclusive'));
  const lines = audits.flatMap(({ name, inA, changes }) => [
    `${name}${inA ? '' : ' (not run in A)'}`,
    ...(changes ? linesOf(changes) : ['It did not run in B.']).map((line) => `  ${line}`),
  ]);
  return { result, data: { result, audits }, render: () => rendered(lines, result) };
}

/** A baseline or `--strict` changes how a remark is judged, and not whether the verifier has that fault. */
function compare(a: AuditReport | undefined, b: AuditReport): Changes {
  const faultsOf = (report?: AuditReport): Finding[] =>
    [...(report?.findings ?? []), ...(report?.accepted ?? [])].filter(({ kind }) => kind !== 'untested');
  const warningsOf = (report?: AuditReport): Finding[] =>
    report?.notes.filter(({ severity }) => severity === 'warning') ?? [];
  const [before, after] = [a, b].map(
    (report) => new Map([...faultsOf(report), ...warningsOf(report)].map((one) => [one.id, one])),
  );
  const isKnown = (finding: Finding): boolean => {
    const earlier = before?.get(finding.id);
    if (earlier === undefined || !covers(extentOf(earlier), finding)) return false;
    const sameControls = String(a?.seed) === String(b.seed) && a?.spec.digest === b.spec.digest;
    if (!a || !sameControls || !measuredAll(a) || !isCountable(earlier, a) || extentOf(earlier).blind) return true;
    return kindsBeyond(wrongByKind(earlier), finding).length === 0;
  };
  const statusIn = (report: AuditReport | undefined, id: string) =>
    report?.clauses.find((clause) => clause.id === id)?.status ?? null;
  const ids = new Set([...(a?.clauses ?? []), ...b.clauses].map(({ id }) => id));
  const clauses = [...ids]
    .map((id) => ({ id, before: statusIn(a, id), after: statusIn(b, id) }))
    .filter((one) => a && one.before !== one.after);
  const lookedFor = ({ clause }: Pick<Finding, 'clause'>): boolean =>
    measuredAll(b) && (clause === null || (statusIn(b, clause) !== null && !b.untested.includes(clause)));
  const missing = faultsOf(a).filter(({ id }) => !after?.has(id));
  const added = faultsOf(b).filter((finding) => !isKnown(finding));
  const unseen = missing.filter((finding) => !lookedFor(finding));
  const lostClause = clauses.some(({ id, before: was }) => was === 'enforced' && b.untested.includes(id));
  return {
    result: added.length > 0 ? 'fail' : !measuredAll(b) || lostClause || unseen.length > 0 ? 'inconclusive' : 'pass',
    added: added.map(brief),
    gone: missing.filter(lookedFor).map(brief),
    unseen: unseen.map(brief),
    kept: faultsOf(b).filter(isKnown).map(brief),
    warnings: {
      added: warningsOf(b)
        .filter(({ id }) => !before?.has(id))
        .map(brief),
      gone: warningsOf(a)
        .filter((one) => !after?.has(one.id) && lookedFor(one))
        .map(brief),
    },
    clauses,
  };
}

const brief = ({ id, kind, clause, summary }: Finding): Brief => ({ id, kind, clause, summary });

function linesOf({ added, gone, unseen, kept, warnings, clauses }: Changes): string[] {
  const lists = {
    new: added,
    gone,
    'not looked for': unseen,
    'in both': kept,
    'new warning': warnings.added,
    'warning gone': warnings.gone,
  };
  const lines = [
    ...clauses.map(
      ({ id, before, after }) => `${'clause'.padEnd(16)}${id}: ${before ?? 'absent'} -> ${after ?? 'absent'}`,
    ),
    ...Object.entries(lists).flatMap(([title, list]) =>
      list.map((one) => `${title.padEnd(16)}${findingText(one)} [${one.id}]`),
    ),
  ];
  return lines.length > 0 ? lines : ['No finding in either, and no change.'];
}

function rendered(lines: string[], result: Result): string {
  const last = {
    fail: 'FAIL: B has a finding that A lacks.',
    inconclusive: 'INCONCLUSIVE: no new finding, but B measured too little to tell.',
    pass: 'PASS: B has no new finding.',
  };
  return [...lines, '', last[result]].map(printable).join('\n');
}
