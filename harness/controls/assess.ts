import { digestJson, digestText } from '../base/digest.js';
import type { Verdict } from '../verifiers/types.js';
import { isSwitchable, traitOf } from './labels.js';
import type { Control } from './types.js';

export interface ControlOutcome {
  control: Control;
  verdict: Verdict;
}

/** Only `wrong` blames the verifier. A `warning` is a disagreement that a reasonable verifier may have. */
export type Assessment = 'held' | 'warning' | 'wrong' | 'error';

/** One assessment an outcome. Give all the outcomes of a draw together: a control may be judged by its neighbour's. */
export function assess(outcomes: readonly ControlOutcome[]): Assessment[] {
  return outcomes.map(({ control, verdict }) => {
    const trait = traitOf(control.label);
    if (trait === 'made-up') return verdict === 'pass' ? 'held' : 'warning';
    if (verdict === 'error') return control.leeway === 'malformed' || isSwitchable(control.label) ? 'warning' : 'error';
    if (trait === 'disguise') return verdict === 'pass' ? 'warning' : 'held';
    if (trait === 'choice' && control.leeway === 'open') return 'warning';
    if ((verdict === 'pass') === (control.expect === 'pass')) return 'held';
    if (control.leeway === 'open') return 'warning';
    const excused = control.leeway === 'synthesised' && verdict !== 'pass' && !neighbourPassed(control, outcomes);
    return excused ? 'warning' : 'wrong';
  });
}

function neighbourPassed({ neighbour, context }: Control, outcomes: readonly ControlOutcome[]): boolean {
  if (neighbour === undefined) return false;
  const verdicts = outcomes
    .filter(({ control }) => control.expect === 'pass' && digestText(control.bytes) === neighbour)
    .filter(({ control }) => digestJson(control.context) === digestJson(context))
    .map(({ verdict }) => verdict);
  return verdicts.length > 0 && verdicts.every((verdict) => verdict === 'pass');
}
