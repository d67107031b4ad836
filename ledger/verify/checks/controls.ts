import type { Control } from '../../../harness/controls/types.js';
import { describeControl, guardOf } from '../../../harness/gate/guards/controls.js';
import { brokenClauses, type CellRules } from '../../run/rules.js';
import type { VerificationEvent } from '../../types.js';
import { namesText } from './check.js';

/** Controls are proved again, never drawn again: a later release may draw others from the same seed. */
export function* checkControls({ calls, receipt }: VerificationEvent, rules: CellRules): Iterable<string> {
  const controls = calls.map(({ control }) => control).filter((control) => control !== null);
  const { count, notIsolated } = receipt.controls;
  if (controls.length !== count) yield `The receipt counts ${count} controls, but the trace has ${controls.length}.`;
  for (const control of controls) {
    const flaw = flawOf(control, rules);
    if (flaw) yield `The trace holds ${describeControl(control)} ${flaw}.`;
  }
  if (!rules.cell.guards.includes('clause_control')) return;
  const covered = new Set([...notIsolated, ...controls.map(({ clause }) => clause)]);
  const dropped = rules.spec.clauses.find(({ id }) => !covered.has(id));
  if (dropped) yield `Clause "${dropped.id}" has no control, and the receipt does not list it as not isolated.`;
}

function flawOf(control: Control, { cell, spec, functions }: CellRules): string | undefined {
  const { kind, expect, clause, breaks } = control;
  const guard = guardOf(control);
  if (!cell.guards.includes(guard)) return `though ${guard} is off`;
  const stated = namesText(breaks.filter((id) => !functions.includes(id)));
  const derived = namesText(brokenClauses(spec, control.bytes, control.context));
  if (stated !== derived) return `that is said to break ${stated}, but by the spec breaks ${derived}`;
  if ((expect === 'pass') !== (breaks.length === 0)) return `that breaks ${namesText(breaks)}`;
  if (kind === 'clause' && namesText(breaks) !== clause) return 'that does not break that clause alone';
  return undefined;
}
