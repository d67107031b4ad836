import { runName } from '../../plan.js';
import type { RunId, Trace } from '../../types.js';

/** Where a trace lies in its folder. */
export interface Place extends RunId {
  plan: string;
  attempt: number;
  /** The attempt before it. */
  previous: Trace | undefined;
}

export function* checkHeader({ start, end }: Trace, place: Place): Iterable<string> {
  if (start.plan !== place.plan) yield 'The trace was recorded for another plan than plan.json.';
  if (start.cell !== place.cell || start.framework !== place.framework || start.seed !== place.seed) {
    yield `The file holds the trace of ${start.cell}/${runName(start)}.`;
  }
  if (start.attempt !== place.attempt) yield `The file of attempt ${place.attempt} holds attempt ${start.attempt}.`;
  if (place.previous && !place.previous.end.infrastructure) {
    yield 'The run was tried again, though the infrastructure had not failed it.';
  }
  if (end.infrastructure && end.ending !== 'error' && end.ending !== 'timeout') {
    yield `The infrastructure is blamed for a run that ended as "${end.ending}".`;
  }
}
