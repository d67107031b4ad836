import type { AuditReport, ClauseReport, Finding } from '../../audit/types.js';
import type { Suite, TestCase } from '../types.js';
import { counterexampleLines, detailOf, findingText } from './text.js';

/** A test a clause, and one for what concerns no clause, so that the suite is green only if the audit passed. */
export function auditSuite(report: AuditReport): Suite {
  const { spec, seed, clauses, findings, unmeasured, warnings } = report;
  const general = findings.filter(({ clause }) => clause === null);
  const whole: TestCase = {
    name: 'the verifier as a whole',
    result: general.length > 0 ? 'fail' : unmeasured.length > 0 ? 'inconclusive' : 'pass',
    message: general[0] ? findingText(general[0]) : (unmeasured[0] ?? ''),
    details: [...general.flatMap(findingLines), ...unmeasured, ...warnings.map((warning) => `warning: ${warning}`)],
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
  const result = findings.length > 0 ? 'fail' : resultOf(clause, report);
  return { name: clause.id, result, message, details: [message, ...findings.flatMap(findingLines)] };
}

function resultOf({ status }: ClauseReport, { replayed }: AuditReport): TestCase['result'] {
  if (status === 'blind' || status === 'partial') return 'fail';
  if (replayed !== null || status === 'not-isolated') return 'skipped';
  return status === 'error' ? 'inconclusive' : 'pass';
}

function findingLines(finding: Finding): string[] {
  const { counterexample, fault } = finding;
  const example = counterexample ? [...counterexampleLines(counterexample), `Control: ${counterexample.control}`] : [];
  return [findingText(finding), ...example, `Likely fault: ${fault}`];
}
