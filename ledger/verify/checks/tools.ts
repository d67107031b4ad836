import { isObject, type JsonObject, tryParse } from '../../../harness/base/json.js';
import type { DeliveryEvent, Trace, TraceEvent, VerificationEvent } from '../../types.js';

type GateEvent = VerificationEvent | DeliveryEvent;

/** A tool as the harness ran it. One that a time-out cut short has no result. */
export interface ToolRun {
  name: string;
  arguments: JsonObject;
  result?: Extract<TraceEvent, { type: 'tool_result' }>;
  /** The gate's events before it began, and while it ran. */
  before: GateEvent[];
  during: GateEvent[];
}

export function toolRunsOf({ events }: Trace): ToolRun[] {
  const runs: ToolRun[] = [];
  const seen: GateEvent[] = [];
  for (const event of events) {
    const running = runs.at(-1)?.result ? undefined : runs.at(-1);
    if (event.type === 'tool_call')
      runs.push({ name: event.name, arguments: event.arguments, before: [...seen], during: [] });
    if (event.type === 'tool_result' && running) running.result = event;
    if (event.type === 'verification' || event.type === 'delivery') {
      seen.push(event);
      running?.during.push(event);
    }
  }
  return runs;
}

/** What a tool told the model must be what the gate did. */
export function* checkTools(trace: Trace): Iterable<string> {
  const runs = toolRunsOf(trace);
  const finished = runs.filter(({ result }) => result).length;
  if (trace.events.filter(({ type }) => type === 'tool_result').length > finished) yield 'A tool result has no call.';
  for (const run of runs) {
    const mayBeCut = run === runs.at(-1) && trace.end.ending !== 'answered';
    if (!run.result && !mayBeCut) yield `The call of ${run.name} has no result.`;
    const told = run.result?.threw === false ? tryParse(run.result.text) : undefined;
    const untrue = isObject(told) ? untrueFields(told, run) : [];
    if (untrue.length > 0) yield `The result of ${run.name} and the gate's events differ in: ${untrue.join(', ')}.`;
  }
}

/** A tool may repeat what the gate did earlier, and may say "no" without asking it. It may not make up a "yes". */
function untrueFields({ verified, delivered, guard, text }: JsonObject, { before, during }: ToolRun): string[] {
  const verification = during.findLast((event) => event.type === 'verification');
  const delivery = during.findLast((event) => event.type === 'delivery');
  const soFar = [...before, ...during];
  const refusers = [...before.filter(({ type }) => type === 'delivery'), ...during];
  const holds = {
    verified:
      typeof verified !== 'boolean' ||
      (verification ? verified === passed(verification) : !verified || soFar.some(passed)),
    delivered:
      typeof delivered !== 'boolean' ||
      (delivery ? delivered === allowed(delivery) : !delivered || soFar.some(allowed)),
    guard: typeof guard !== 'string' || (delivery ? [delivery] : refusers).some((event) => firstGuard(event) === guard),
    text: typeof text !== 'string' || during.length === 0 || during.some(({ bytes }) => bytes === text),
  };
  return Object.keys(holds).filter((field) => !holds[field as keyof typeof holds]);
}

function passed({ receipt }: GateEvent): boolean {
  return receipt?.verdict === 'pass';
}

function allowed(event: GateEvent): boolean {
  return event.type === 'delivery' && event.refusals.length === 0;
}

function firstGuard(event: GateEvent): string | undefined {
  return (event.type === 'delivery' ? event : event.receipt).refusals[0]?.guard;
}
