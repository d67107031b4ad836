import { modelRemarks } from '../../audit/judging/model-faults.js';
import type { ClauseReport, Measured, Stopped } from '../../audit/types.js';
import { groupBy } from '../../base/maps.js';
import { countCharacters } from '../../spec/text/length.js';
import { isolates } from './controls.js';
import { examplesTested, partsTested } from './coverage.js';
import { cite, observedCalls, type SpecEvidence } from './evidence.js';
import { isUntested, remarksOf } from './remarks.js';
import { type AssessedCall, assessCalls, blindClauses, faultyCalls, passesSomeGood, ratesOf } from './verdicts.js';

export function measure(evidence: SpecEvidence, stopped: Stopped): Measured {
  const { spec, plan, controls, calls } = evidence;
  const assessed = assessCalls(controls, calls);
  const judged = assessed.filter(({ verdict }) => verdict !== 'error');
  const parts = partsTested(evidence.parts ?? [], judged);
  const clauses = clauseReports(evidence, assessed).map((clause) => {
    const own = parts.byClause.get(clause.id);
    return own ? { ...clause, parts: own } : clause;
  });
  const rates = ratesOf(assessed, plan.tolerate);
  const { model, remarks } = modelRemarks(observedCalls(evidence, assessed), calls.length === plan.maxCalls);
  return {
    spec: { id: spec.data.id, version: spec.data.version, digest: spec.digest },
    clauses,
    untested: clauses.filter(isUntested).map(({ id }) => id),
    parts: parts.all,
    examples: examplesTested(spec, judged),
    rates,
    controls: { drawn: controls.length, run: new Set(assessed.map(({ control }) => control)).size },
    calls: calls.length,
    longest: judged.reduce((longest, { control }) => Math.max(longest, countCharacters(control.bytes)), 0),
    model,
    remarks: [...remarks, ...remarksOf(evidence, assessed, { clauses, rates }, stopped)],
  };
}

function clauseReports(evidence: SpecEvidence, assessed: AssessedCall[]): ClauseReport[] {
  const clauseOf = ({ control }: AssessedCall): string | null => control.clause;
  const passesGood = passesSomeGood(assessed);
  const aimed = groupBy(assessed, clauseOf);
  const faulty = groupBy(
    faultyCalls(assessed, evidence.plan.tolerate).filter(({ control }) => passesGood || control.expect === 'fail'),
    clauseOf,
  );
  const blind = blindClauses(assessed);
  const isolated = new Set(evidence.controls.filter(isolates).map(({ clause }) => clause));
  const baseline = assessed.find(({ control }) => control.expect === 'pass');
  const answersGood = assessed.some(({ control, verdict }) => control.expect === 'pass' && verdict !== 'error');

  function judge(id: string, own: AssessedCall[]): Pick<ClauseReport, 'status' | 'reason' | 'counterexample'> {
    const unanswered = ({ call }: AssessedCall, reason = 'the verifier gave no verdict') =>
      ({ status: 'error', reason, counterexample: cite(evidence, call) }) as const;
    const wrong = faulty.get(id) ?? [];
    const shown = (blind.has(id) && wrong.find(({ control }) => isolates(control))) || wrong[0];
    if (shown) return { status: blind.has(id) ? 'blind' : 'partial', counterexample: cite(evidence, shown.call) };
    if (!isolated.has(id)) return { status: 'not-isolated', reason: 'no control was found that breaks it alone' };
    const errored = own.find(({ assessment }) => assessment === 'error');
    if (errored) return unanswered(errored);
    if (baseline && !passesGood)
      return unanswered(baseline, answersGood ? 'the verifier passed no known-good' : undefined);
    const telling = own.filter(({ control }) => isolates(control));
    if (passesGood && telling.some(({ assessment }) => assessment === 'held')) return { status: 'enforced' };
    return telling[0] ? unanswered(telling[0]) : { status: 'error', reason: 'its controls were not run' };
  }

  return evidence.spec.data.clauses.map(({ id, kind }) => {
    const own = aimed.get(id) ?? [];
    const wrong = own.filter(({ assessment }) => assessment === 'wrong').length;
    const { status, ...details } = judge(id, own);
    return { id, status, declared: kind === 'declared', calls: own.length, wrong, ...details };
  });
}
