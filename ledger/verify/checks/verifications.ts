import { isDeepStrictEqual } from 'node:util';
import { digestJson, digestText } from '../../../harness/base/digest.js';
import type { Control } from '../../../harness/controls/types.js';
import { describeControl, guardOf } from '../../../harness/gate/guards/controls.js';
import { withAlwaysOn } from '../../../harness/gate/guards/index.js';
import { refusalsOfExamination, resultOnArtifact } from '../../../harness/gate/refusals.js';
import type { Refusal } from '../../../harness/gate/types.js';
import { brokenClauses, type CellRules } from '../../run/rules.js';
import type { Trace, VerificationEvent } from '../../types.js';
import { namesText } from './check.js';

const CLAIMS = ['verdict', 'violations', 'check', 'assertions', 'reason'] as const;

/** Each receipt must be the one that the gate issues on the verifier calls that were recorded. */
export function* checkVerifications({ events }: Trace, rules: CellRules): Iterable<string> {
  for (const event of events) {
    if (event.type !== 'verification') continue;
    yield* checkDigests(event, rules);
    yield* checkCalls(event, rules);
    yield* checkControls(event, rules);
    yield* checkGuards(event, rules);
  }
}

/** By name alone, since a later release may word a reason differently. */
export function guardsText(refusals: readonly Refusal[]): string {
  return namesText(refusals.map(({ guard }) => guard));
}

function* checkDigests(
  { bytes, context, receipt: { digests } }: VerificationEvent,
  { spec }: CellRules,
): Iterable<string> {
  if (digests.artifact !== digestText(bytes)) yield 'The verified bytes are not those on the receipt.';
  if (digests.context !== digestJson(context)) yield 'The context of the verification is not that on the receipt.';
  if (digests.spec !== spec.digest) yield "The receipt is for another spec than the plan's.";
}

function* checkCalls({ calls, receipt }: VerificationEvent, { spec }: CellRules): Iterable<string> {
  const own = calls.filter(({ control }) => control === null).length;
  if (own !== 1) yield `A verification has ${own} verifier calls on the artifact instead of one.`;
  const result = resultOnArtifact(calls);
  const altered = CLAIMS.filter((claim) => !isDeepStrictEqual(receipt[claim], result[claim]));
  if (altered.length > 0)
    yield `The receipt and the verifier's answer on the artifact differ in: ${namesText(altered)}.`;
  const stray = calls
    .flatMap(({ evaluated }) => evaluated)
    .find((id) => !spec.clauses.some((clause) => clause.id === id));
  if (stray !== undefined) yield `Clause "${stray}" is recorded as evaluated, but the spec has no such clause.`;
}

function* checkGuards(event: VerificationEvent, { cell, spec }: CellRules): Iterable<string> {
  const [listed, planned] = [event.receipt.guards, withAlwaysOn(cell.guards)].map(namesText);
  if (listed !== planned) yield `The receipt's guards are ${listed}, but the plan's are ${planned}.`;
  const [stated, replayed] = [event.receipt.refusals, refusalsOfExamination(spec, cell.guards, event)].map(guardsText);
  if (stated !== replayed) yield `The receipt's refusals are ${stated}, but replaying the guards gives ${replayed}.`;
}

/** Controls are proved again, never drawn again: a later release may draw others from the same seed. */
function* checkControls({ calls, receipt }: VerificationEvent, rules: CellRules): Iterable<string> {
  const controls = calls.map(({ control }) => control).filter((control) => control !== null);
  const { count, notIsolated } = receipt.controls;
  if (controls.length !== count) yield `The receipt counts ${count} controls, but the trace has ${controls.length}.`;
  if (calls.some(({ tolerated }) => tolerated))
    yield 'A wrong verdict is marked as tolerated, but a cell tolerates none.';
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
  if (control.label !== 'base' && !cell.guards.includes(guard)) return `though ${guard} is off`;
  const stated = namesText(breaks.filter((id) => !functions.includes(id)));
  const derived = namesText(brokenClauses(spec, control.bytes, control.context));
  if (stated !== derived) return `that is said to break ${stated}, but by the spec breaks ${derived}`;
  if ((expect === 'pass') !== (breaks.length === 0)) return `that breaks ${namesText(breaks)}`;
  if (kind === 'clause' && namesText(breaks) !== clause) return 'that does not break that clause alone';
  return undefined;
}
