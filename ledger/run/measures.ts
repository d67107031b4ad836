import { canonicalJson } from '../../harness/base/digest.js';
import { valueAt } from '../../harness/base/pointer.js';
import { artifactOf } from '../../harness/spec/bytes.js';
import { countCharacters, countWords } from '../../harness/spec/text/length.js';
import { decimalOf } from '../../harness/spec/text/numbers.js';
import type { Measure, Trace } from '../types.js';
import { fitsTool } from './arguments.js';
import { callsOf, exchangesOf } from './calls.js';
import type { CellRules } from './rules.js';

/** `null` where the run gives nothing to measure. */
export type Reading = number | string | null;

export function readMeasures(rules: CellRules, trace: Trace): Record<string, Reading> {
  return Object.fromEntries(
    Object.entries(rules.task.measures).map(([name, measure]) => [
      name,
      measure.of === 'artifact' ? ofArtifact(rules, trace, measure) : ofCalls(trace, measure),
    ]),
  );
}

function ofArtifact({ spec }: CellRules, trace: Trace, { at = '', as }: Measure & { of: 'artifact' }): Reading {
  const verification = trace.events.findLast((event) => event.type === 'verification');
  const part = verification && valueAt(artifactOf(spec, verification.bytes), at);
  if (part === undefined) return null;
  if (as === 'category') return typeof part === 'string' ? part : canonicalJson(part);
  if (as === 'number') return decimalOf(part)?.toNumber() ?? null;
  if (typeof part !== 'string') return null;
  return as === 'words' ? countWords(part) : countCharacters(part);
}

function ofCalls(trace: Trace, { as }: Measure & { of: 'calls' }): Reading {
  const calls = callsOf(trace);
  if (calls.length === 0) return null;
  if (as === 'first_request_tokens') return calls[0]?.reply.usage?.input ?? null;
  if (as === 'latency_ms') return exchangesOf(trace).reduce((sum, { exchange }) => sum + exchange.durationMs, 0);
  return calls.flatMap(({ request, reply }) => reply.toolCalls.filter((call) => !fitsTool(call, request.tools))).length;
}
