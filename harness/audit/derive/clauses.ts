import { isolates } from '../schedule.js';
import type { AuditEvidence, ClauseReport } from '../types.js';
import type { Cite } from './counterexample.js';
import { groupBy, type Outcome } from './outcomes.js';
import { blindClauses, faultyOutcomes, passesSomeGood } from './verdicts.js';

type Judgement = Pick<ClauseReport, 'status' | 'reason' | 'counterexample'>;

export function clauseReports(evidence: AuditEvidence, outcomes: Outcome[], cite: Cite): ClauseReport[] {
  const clauseOf = ({ control }: Outcome): string | null => control.clause;
  const passesGood = passesSomeGood(outcomes);
  const aimed = groupBy(outcomes, clauseOf);
  const faulty = groupBy(
    faultyOutcomes(outcomes, evidence.plan.tolerate).filter(({ control }) => passesGood || control.expect === 'fail'),
    clauseOf,
  );
  const blind = blindClauses(outcomes);
  const isolated = new Set(evidence.controls.filter(isolates).map(({ clause }) => clause));
  const baseline = outcomes.find(({ control }) => control.expect === 'pass');
  const answersGood = outcomes.some(({ control, verdict }) => control.expect === 'pass' && verdict !== 'error');

  function judge(id: string, own: Outcome[]): Judgement {
    const wrong = faulty.get(id) ?? [];
    const shown = (blind.has(id) && wrong.find(({ control }) => isolates(control))) || wrong[0];
    if (shown) return { status: blind.has(id) ? 'blind' : 'partial', counterexample: cite(shown.call) };
    if (!isolated.has(id)) return { status: 'not-isolated', reason: 'no control was found that breaks it alone' };
    const errored = own.find(({ assessment }) => assessment === 'error');
    if (errored) return { status: 'error', reason: 'the verifier gave no verdict', counterexample: cite(errored.call) };
    if (baseline && !passesGood) {
      const reason = `the verifier ${answersGood ? 'passed no known-good' : 'gave no verdict'}`;
      return { status: 'error', reason, counterexample: cite(baseline.call) };
    }
    const telling = own.filter(({ control }) => isolates(control));
    if (passesGood && telling.some(({ assessment }) => assessment === 'held')) return { status: 'enforced' };
    if (telling[0] === undefined) return { status: 'error', reason: 'its controls were not run' };
    return { status: 'error', reason: 'the verifier gave no verdict', counterexample: cite(telling[0].call) };
  }

  return evidence.plan.spec.clauses.map(({ id, kind }) => {
    const own = aimed.get(id) ?? [];
    const wrong = own.filter(({ assessment }) => assessment === 'wrong').length;
    const { status, ...details } = judge(id, own);
    return { id, status, declared: kind === 'declared', calls: own.length, wrong, ...details };
  });
}
