import { callsOf } from '../run/calls.js';
import type { CellRules } from '../run/rules.js';
import type { Trace } from '../types.js';
import { breaksOf, isChange } from './outcome.js';
import type { PipelineCell, PipelineScenario } from './types.js';

/** A sentence for each way in which the trace of a pipeline's run contradicts itself or its cell. */
export function* checkPipeline(trace: Trace, { cell, spec, functions }: CellRules): Iterable<string> {
  const { events } = trace;
  const planned = cell.pipeline as PipelineCell;
  const { draft, skipped } = trace.start.scenario as PipelineScenario;
  if (skipped && (events.length > 0 || planned.draft === 'untouched'))
    yield 'The run is said to be skipped, but it ran.';
  if (!draft && events.some(isChange)) yield 'A reply or a result was changed in a run that has no wrong draft.';
  if (draft && planned.draft !== 'wrong') yield 'The run has a wrong draft, and its cell has none.';
  if (draft && (planned.clause ?? draft.clause) !== draft.clause) yield 'The wrong draft aims at another clause.';
  if (
    draft &&
    !functions.includes(draft.clause) &&
    !breaksOf(spec, draft.wrong, draft.context)?.includes(draft.clause)
  ) {
    yield `The wrong draft does not break clause "${draft.clause}".`;
  }

  const gap = callsOf(trace).findIndex(({ exchange }, index) => exchange.call !== index + 1);
  // The calls of a judge that is made to fail go to no model, and are not recorded.
  if (gap >= 0 && trace.end.ending === 'answered' && planned.verifier !== 'judge_fails')
    yield `Model call ${gap + 1} is missing from the trace.`;
  const open = new Set<number>();
  let calls = 0;
  for (const event of events) {
    if (event.type === 'hook_result' && !open.delete(event.id))
      yield `The result of hook call ${event.id} has no call.`;
    if (event.type === 'outbound' && event.fate === 'failed' && planned.verifier !== 'dependency_fails')
      yield `The call ${event.call} was made to fail in a cell that does not do that.`;
    if (event.type !== 'hook_call') continue;
    if (event.id !== ++calls) return yield `Hook call ${calls} is missing from the trace.`;
    open.add(event.id);
    if (event.fault && event.fault !== planned.verifier) yield `Hook call ${event.id} has a fault that its cell lacks.`;
  }
}
