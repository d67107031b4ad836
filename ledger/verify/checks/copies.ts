import { digestText } from '../../../harness/base/digest.js';
import { jsonText } from '../../../harness/base/exact-json.js';
import { runId } from '../../plan.js';
import type { Plan, Trace, TraceEvent } from '../../types.js';

/** Is shown each trace of a folder, and says if it is an earlier one under another name. `seen` gathers their marks. */
export function watchCopies(plan: Plan, seen = new Map<string, string>()): (trace: Trace) => string | undefined {
  return ({ start, events, end }) => {
    if (events.length === 0 || mayCoincide(plan, start)) return undefined;
    const key = digestText(jsonText([start.startedAt, end.durationMs, start.scenario, events.map(outline)]));
    const original = seen.get(key);
    if (original === undefined) seen.set(key, runId(start));
    return original && `The trace is a copy of ${original}: it holds the same events at the same times.`;
  };
}

/** With no worker and no endpoint to wait for, the runs of a user's task that draws nothing can keep step exactly. */
function mayCoincide({ model, cells }: Plan, { cell, framework }: Trace['start']): boolean {
  if (!model.scripted || framework !== null) return false;
  const { files, inline } = cells.find(({ name }) => name === cell) ?? {};
  return !files || inline === true || Object.keys(files).some((name) => !name.startsWith('mustfail:'));
}

/** What renumbering leaves as it is. */
function outline(event: TraceEvent): unknown {
  if (event.type === 'exchange') return [event.durationMs, event.request.body.length, event.response?.body.length];
  if (event.type === 'delivery') return event.refusals;
  if (event.type !== 'verification') return event.type;
  const { issuedAt, guards, controls } = event.receipt;
  return [issuedAt, controls.ranAt, guards, event.calls.map(({ result }) => result)];
}
