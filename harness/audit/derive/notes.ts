import { counted } from '../../base/printable.js';
import { describeLabel } from '../../controls/labels.js';
import { isThere } from '../../gate/guards/witness.js';
import type { Spec } from '../../spec/types.js';
import type { AuditEvidence, AuditReport, ClauseReport } from '../types.js';
import { groupBy, type Outcome } from './outcomes.js';
import { isTolerated, percent } from './rates.js';
import { passesSomeGood } from './verdicts.js';

const MAX_NAMED = 5;
const ROUNDING = ' Floating point, or counting an emoji as two characters, puts it on the other side of the bound.';
const OPEN_MATTERS: Record<string, string> = {
  'case-changed': ' To settle it, give the clause "case: exact" or "case: any".',
  'inside-token': ' To settle it, give the clause "edges: token" or "edges: any".',
  'at-max': ROUNDING,
  'at-min': ROUNDING,
};

function named(names: string[]): string {
  const distinct = [...new Set(names)];
  const more = distinct.length > MAX_NAMED ? ` and ${distinct.length - MAX_NAMED} more` : '';
  return distinct.slice(0, MAX_NAMED).join(', ') + more;
}

/** Why a report with no finding is not a pass. */
export function unmeasuredOf(evidence: AuditEvidence, outcomes: Outcome[], clauses: ClauseReport[]): string[] {
  const notes = errorNotes(outcomes);
  if (evidence.stopped === 'no-verdict') notes.push('The audit stopped early, because no call gave a verdict.');
  if (evidence.stopped === 'interrupted') notes.push('The audit was interrupted.');
  if (evidence.stopped || evidence.plan.control !== null) return notes;
  const unrun = clauses.filter(({ status, counterexample }) => status === 'error' && !counterexample);
  if (unrun.length > 0) {
    notes.push(`--max-calls left ${counted(unrun.length, 'clause')} untested: ${named(unrun.map(({ id }) => id))}.`);
  }
  if (notes.length === 0 && clauses.every(({ status }) => status === 'not-isolated' || status === 'error')) {
    notes.push('No clause could be tested. That takes a known-good that passes, and a known-bad for one clause alone.');
  }
  return notes;
}

function errorNotes(outcomes: Outcome[]): string[] {
  const errors = outcomes.filter(({ assessment }) => assessment === 'error');
  if (errors[0] === undefined) return [];
  const share = `${outcomes.filter(({ verdict }) => verdict === 'error').length} of ${counted(outcomes.length, 'call')}`;
  return [
    `The verifier gave no verdict in ${share}, first on control ${errors[0].control.id}: ${errors[0].call.result.reason}`,
    ...modeHints(outcomes, errors),
  ];
}

/** The `--verdict` mode that would read the answers which were not understood. */
function modeHints(outcomes: Outcome[], errors: Outcome[]): string[] {
  const reasons = errors.map(({ call }) => call.result.reason ?? '');
  const object = reasons.find((reason) => /^\{.*\} is not a verdict/.test(reason));
  if (object !== undefined) {
    const field = /^\{[^{]*? (\w+): (?:true|false|'pass'|'fail')/i.exec(object)?.[1] ?? 'ok';
    return [`If the verdict is a field of that object, name it, as in --verdict /${field}.`];
  }
  if (reasons.some((reason) => reason.startsWith('undefined is not a verdict'))) {
    return ['If it returns nothing to pass and throws to fail, give --verdict throws.'];
  }
  const throwsToFail =
    outcomes.every(({ verdict }) => verdict === 'pass' || verdict === 'error') &&
    errors.every(({ control }) => control.expect === 'fail');
  return throwsToFail ? ['It errs only on bad artifacts. If it throws to fail, give --verdict throws.'] : [];
}

export function warningsOf(evidence: AuditEvidence, outcomes: Outcome[], rates: AuditReport['rates']): string[] {
  const leeway = passesSomeGood(outcomes) ? leewayWarnings(outcomes) : [];
  return [...leeway, ...rateWarnings(rates), ...boundWarnings(evidence, outcomes)];
}

function leewayWarnings(outcomes: Outcome[]): string[] {
  const warned = outcomes.filter(({ assessment }) => assessment === 'warning');
  const alike = groupBy(warned, ({ control, verdict }) => `${control.leeway} ${verdict}`);
  return [...alike.values()].map((group) => {
    const [{ control, verdict }] = group;
    const clauses = named(group.flatMap((outcome) => outcome.control.clause ?? []));
    const count = counted(new Set(group.map((outcome) => outcome.control)).size, 'probe');
    const subject = `${count}${clauses && ` for ${clauses}`} (control ${control.id}: ${describeLabel(control.label).what})`;
    if (verdict === 'error') return `It crashed on ${subject}. That is safe only where a crash stops delivery.`;
    const did = `It ${verdict === 'pass' ? 'passed' : 'rejected'} ${subject}`;
    return control.leeway === 'open'
      ? `${did}, on a matter that the spec leaves open.${OPEN_MATTERS[control.label] ?? ''}`
      : `${did} that the spec allows. It may have a rule that the spec lacks.`;
  });
}

/** The verdicts may all be right, so this is no finding. A gate with the `witness` guard would refuse. */
export function witnessWarnings(spec: Spec, outcomes: Outcome[]): string[] {
  const forged = outcomes.find(({ control, call }) =>
    call.result.violations?.some(({ span }) => span !== undefined && !isThere(span, spec, control.bytes)),
  );
  if (forged === undefined) return [];
  return [
    `It cites a span that is not in the artifact (control ${forged.control.id}). The witness guard refuses that.`,
  ];
}

function rateWarnings({ falsePass, falseFail }: AuditReport['rates']): string[] {
  return Object.entries({ 'false-pass': falsePass, 'false-fail': falseFail })
    .filter(([, rate]) => rate.tolerated > 0 && isTolerated(rate) && rate.interval.high > rate.tolerated)
    .map(([name, { interval, tolerated }]) => {
      const doubt = `may be as high as ${percent(interval.high)}, over the tolerated ${percent(tolerated)}`;
      return `The ${name} rate ${doubt}. More --repeats narrow it.`;
    });
}

function boundWarnings({ plan, controls, stopped }: AuditEvidence, outcomes: Outcome[]): string[] {
  if (plan.maxCalls === null || plan.control !== null || stopped) return [];
  const run = new Set(outcomes.map(({ control }) => control));
  const left = controls.filter((control) => !run.has(control));
  if (left.length > 0) {
    const sorts = named(left.map(({ label }) => label));
    return [`--max-calls left ${left.length} of ${counted(controls.length, 'control')} untested: ${sorts}.`];
  }
  const planned = controls.length * plan.repeats;
  return outcomes.length < planned ? [`--max-calls cut the repeats to ${outcomes.length} of ${planned} calls.`] : [];
}
