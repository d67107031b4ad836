import { isDeepStrictEqual } from 'node:util';
import { digestJson, digestText } from '../../../harness/base/digest.js';
import { withAlwaysOn } from '../../../harness/gate/guards/index.js';
import { refusalsOfExamination, resultOnArtifact } from '../../../harness/gate/refusals.js';
import type { Refusal } from '../../../harness/gate/types.js';
import type { CellRules } from '../../run/rules.js';
import type { Trace, VerificationEvent } from '../../types.js';
import { namesText } from './check.js';
import { checkControls } from './controls.js';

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
