import { runName, sameInputs } from '../../plan.js';
import { callsOf } from '../../run/calls.js';
import { needsRetry } from '../../run/outcome.js';
import type { Plan, RunId, Trace } from '../../types.js';

/** Where a trace lies in its folder. */
export interface Place extends RunId {
  plan: Plan;
  planDigest: string;
  /** The plans that an extended folder had before, by their digests. */
  earlier?: ReadonlyMap<string, Plan>;
  attempt: number;
  /** The attempt before it. */
  previous: Trace | undefined;
}

/** A trace must be that of its file's run: by its first line, and by what its events show. */
export function* checkHeader(trace: Trace, place: Place): Iterable<string> {
  const { start, end } = trace;
  if (start.plan !== place.planDigest) {
    const earlier = place.earlier?.get(start.plan);
    if (!earlier) yield 'The trace was recorded for another plan than plan.json.';
    else if (!sameInputs(earlier, place.plan, place))
      yield 'The trace is of an earlier plan, in which this run had other inputs.';
  }
  if (start.cell !== place.cell || start.framework !== place.framework || start.seed !== place.seed) {
    yield `The file holds the trace of ${start.cell}/${runName(start)}.`;
  }
  if (start.attempt !== place.attempt) yield `The file of attempt ${place.attempt} holds attempt ${start.attempt}.`;
  if (place.previous && !needsRetry([place.previous])) {
    yield 'The run was tried again, though the infrastructure had not failed it.';
  }
  if (end.infrastructure && end.ending !== 'error' && end.ending !== 'timeout') {
    yield `The infrastructure is blamed for a run that ended as "${end.ending}".`;
  }
}

/** What the events of a task's run show of where it came from. */
export function* checkOrigin(trace: Trace, { plan, framework, seed }: Place): Iterable<string> {
  const drawn = trace.events.find((event) => event.type === 'verification')?.receipt.controls.seed ?? seed;
  if (drawn !== seed) yield `The controls were drawn from seed ${drawn}, not the run's.`;
  // Only an agent offers tools. A task may put its own questions to other models.
  const call = callsOf(trace).find(({ request }) => request.tools.length > 0);
  if (!call) return;
  const wire = plan.frameworks.find(({ name }) => name === framework)?.wire;
  if (call.exchange.wire !== wire) yield `The agent spoke ${call.exchange.wire}, which its framework does not.`;
  // A framework may take a provider's prefix off a model's name.
  if (!`/${plan.model.name}`.endsWith(`/${call.request.model}`) && !call.exchange.redacted) {
    yield `The agent called model "${call.request.model}", but the plan names "${plan.model.name}".`;
  }
}
