import pLimit from 'p-limit';
import type { PlannedCell, TraceEvent } from '../../ledger/types.js';
import type { Model } from '../../recorder/types.js';
import { isObject } from '../base/json.js';
import { createRandom } from '../base/random.js';
import { fixedExample } from '../controls/fixed.js';
import { createGate } from '../gate/gate.js';
import { generateKeys } from '../gate/signing/keys.js';
import type { Gate, GateEvent } from '../gate/types.js';
import { artifactOf } from '../spec/bytes.js';
import { observeSpec } from '../spec/observe.js';
import type { Spec } from '../spec/types.js';
import type { Verifier, VerifierAnswer } from '../verifiers/types.js';
import type { ResolvedCell } from './resolve.js';

/**
 * The gate that users import, set up as a cell says, with all that it does written to the trace. `checkLive` throws
 * once the run is over.
 */
export function createTracedGate(
  cell: ResolvedCell,
  seed: number,
  model: Model,
  record: (event: TraceEvent) => void,
  checkLive: () => void,
): { gate: Gate; publicKey?: string } {
  const { spec } = cell.task;
  const { guards, receipt: claims } = cell.planned;
  /** For each verifier call of the verification under way, the clauses seen evaluated. */
  let evaluated: Set<string>[] = [];

  const underTest = cell.verifier.create({
    spec: observeSpec(spec, (clause) => evaluated.at(-1)?.add(clause)),
    random: createRandom(seed, 'verifier'),
    model,
    fixedControl: () => fixedExample(spec),
    variant: cell.verifier.variant,
  });
  const verifier: Verifier = async (...call) => {
    checkLive();
    evaluated.push(new Set());
    return keepClaims(await underTest(...call), claims);
  };
  const issued = new Set<string>();
  const onEvent = (event: GateEvent): void => {
    checkLive();
    const results = functionResults(spec, event);
    if (event.type === 'verification') {
      const calls = event.calls.map((call, index) => ({ ...call, evaluated: [...(evaluated[index] ?? [])] }));
      evaluated = [];
      issued.add(JSON.stringify(event.receipt));
      record({ ...event, calls, ...results });
    } else {
      const foreign = event.receipt !== null && !issued.has(JSON.stringify(event.receipt));
      record({ ...event, ...(foreign && { foreign }), ...results });
    }
  };

  const keys = guards.includes('signature') ? generateKeys() : undefined;
  const gate = createGate({ spec, verifier, guards, seed, ...keys, onEvent });
  // One thing at a time, so that the trace has one order of events.
  const queue = pLimit(1);
  return {
    publicKey: keys?.publicKey,
    gate: {
      verify: (artifact, context) => queue(() => gate.verify(artifact, context)),
      deliver: (artifact, context, receipt, send) =>
        queue(() =>
          gate.deliver(artifact, context, receipt, (bytes) => {
            checkLive();
            record({ type: 'sent', bytes });
            return send(bytes);
          }),
        ),
    },
  };
}

function keepClaims(answer: VerifierAnswer, claims: PlannedCell['receipt']): VerifierAnswer {
  if (typeof answer !== 'object' || !isObject(answer as unknown)) return answer;
  const kept = { ...answer };
  if (!claims.includes('check')) delete kept.check;
  if (!claims.includes('witness')) delete kept.violations;
  if (!claims.includes('assertions')) delete kept.assertions;
  return kept;
}

function functionResults(spec: Spec, { bytes, context }: GateEvent): { brokenFunctions?: string[] } {
  const functions = spec.clauses.filter(({ data }) => data.kind === 'function');
  if (functions.length === 0) return {};
  const artifact = artifactOf(spec, bytes);
  return { brokenFunctions: functions.filter((clause) => clause.check(artifact, context)).map(({ id }) => id) };
}
