import { digestText } from '../../base/digest.js';
import { restoreSpec } from '../../spec/restore.js';
import { countCharacters } from '../../spec/text/length.js';
import type { AuditEvidence, AuditReport, Finding } from '../types.js';
import { clauseReports } from './clauses.js';
import { type Cite, citing } from './counterexample.js';
import { modelPart } from './model.js';
import { unmeasuredOf, warningsOf, witnessWarnings } from './notes.js';
import { type Outcome, outcomesOf } from './outcomes.js';
import { ratesOf } from './rates.js';
import { mistakesOf } from './verdicts.js';

/** Raise it when the same evidence would give another report. */
export const DERIVATION = 1;

const UNSTEADY =
  'It gave another verdict when asked again: it keeps state, is random, or cannot run beside itself (try --concurrency 1).';

/** The report is a function of the evidence alone. */
export function deriveReport(evidence: AuditEvidence): AuditReport {
  const { plan } = evidence;
  const spec = restoreSpec(plan.spec);
  const outcomes = outcomesOf(evidence);
  const cite = citing(evidence, spec);
  const clauses = clauseReports(evidence, outcomes, cite);
  const rates = ratesOf(outcomes, plan.tolerate);
  const { model, ...observed } = modelPart(evidence, spec, outcomes, cite);
  const findings = [...observed.findings, ...verdictFindings(evidence, outcomes, cite)];
  const unmeasured = unmeasuredOf(evidence, outcomes, clauses);
  const judged = outcomes.filter(({ verdict }) => verdict !== 'error');
  return {
    format: 1,
    derivation: DERIVATION,
    evidence: digestText(JSON.stringify(evidence)),
    result: findings.length > 0 ? 'fail' : unmeasured.length > 0 ? 'inconclusive' : 'pass',
    seed: plan.seed,
    spec: { id: plan.spec.id, version: plan.spec.version, digest: spec.digest },
    replayed: plan.control,
    clauses,
    untested: clauses.filter(({ status }) => status === 'error' || status === 'not-isolated').map(({ id }) => id),
    findings,
    unmeasured,
    warnings: [...observed.warnings, ...warningsOf(evidence, outcomes, rates), ...witnessWarnings(spec, outcomes)],
    rates,
    repeats: plan.repeats,
    controls: { drawn: evidence.controls.length, run: new Set(outcomes.map(({ control }) => control)).size },
    calls: evidence.calls.length,
    longest: judged.reduce((longest, { control }) => Math.max(longest, countCharacters(control.bytes)), 0),
    model,
  };
}

function verdictFindings({ calls, plan }: AuditEvidence, outcomes: Outcome[], cite: Cite): Finding[] {
  const again = new Map(calls.filter(({ purpose }) => purpose === 'again').map((call) => [call.control, call.result]));
  const changed = ({ call, verdict }: Outcome): boolean => (again.get(call.control)?.verdict ?? verdict) !== verdict;
  const [baseline] = outcomes;
  const keepsState = baseline?.verdict === 'pass' && again.get(baseline.call.control)?.verdict === 'fail';
  return mistakesOf(outcomes, plan.tolerate).map(({ outcome, ...finding }) => ({
    ...finding,
    ...((changed(outcome) || (keepsState && finding.kind === 'false-fail')) && { fault: UNSTEADY }),
    counterexample: cite(outcome.call),
  }));
}
