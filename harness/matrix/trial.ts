import { injectFaults } from '../audit/judging/model-faults.js';
import { FAULTS } from '../audit/sentences.js';
import { jsonText } from '../base/exact-json.js';
import { drawControls } from '../controls/draw.js';
import type { Draw } from '../controls/types.js';
import { assembleGate } from '../gate/gate.js';
import { GUARDS } from '../gate/guards/index.js';
import type { Defence } from './defences.js';
import type { Sample } from './pool.js';
import type { Subject } from './subjects.js';
import type { FalseAlarm } from './types.js';

/** What one defence made of one verifier on one seed. `reason` is that of the first blame, or else of an error. */
export interface Trial extends Omit<FalseAlarm, 'reason'> {
  /** Each guard that blamed the verifier, and `injected_fault` if that gave a finding. */
  blamedBy: string[];
  erred?: true;
  reason?: string;
  shippedWrong?: true;
  /** Verifier calls for each verification. */
  calls: number[];
}

/** Gives a function that runs one verifier's trial under each defence. */
export function trialsOfSeed(
  seed: number,
  defences: Defence[],
): (subject: Subject, samples: Sample[]) => Promise<Trial[]> {
  // Drawing is a pure function and most of a trial's time, so the verifiers of one seed share their draws.
  const drawn = new Map<string, Draw>();
  const draw: typeof drawControls = (spec, options) => {
    const key = jsonText([spec.digest, options]);
    const result = drawn.get(key) ?? drawControls(spec, options);
    drawn.set(key, result);
    return result;
  };

  /** Takes each artifact through a gate of its own, with a new verifier, from verification to delivery. */
  async function runTrial(subject: Subject, { name: defence, guards }: Defence, samples: Sample[]): Promise<Trial> {
    const blame = new Map<string, string>();
    const calls: number[] = [];
    let [error, shippedWrong]: [string | undefined, boolean] = [undefined, false];
    for (const [index, { bytes, context, breaks }] of samples.entries()) {
      const own = `${seed}/${index}`;
      const gate = assembleGate({ spec: subject.spec, verifier: subject.create(own), guards, seed: own }, draw);
      const receipt = await gate.verify(bytes, context);
      const outcome = await gate.deliver(bytes, context, receipt, () => {});
      shippedWrong ||= outcome.delivered && breaks.length > 0;
      calls.push(receipt.controls.count + 1);
      for (const { guard, reason } of outcome.delivered ? [] : outcome.refusals) {
        if (GUARDS[guard].blamesVerifier) blame.set(guard, reason);
        if (guard === 'verifier_error') error = reason;
      }
    }
    const finding = defence === 'all' && subject.usesModel ? await injectedFinding(subject) : undefined;
    if (finding) blame.set('injected_fault', finding);
    const [blamedBy, [reason = error]] = [[...blame.keys()], blame.values()];
    return {
      verifier: subject.name,
      defence,
      seed,
      blamedBy,
      calls,
      reason,
      ...(error && { erred: true }),
      ...(shippedWrong && { shippedWrong }),
    };
  }

  async function injectedFinding({ spec, create }: Subject): Promise<string | undefined> {
    const { controls } = draw(spec, { seed, kinds: ['clause', 'known-good'], depth: 'gate' });
    const outcomes = await injectFaults({ spec, controls, verifier: (model) => create(seed, model) });
    const wrong = outcomes.find(({ assessment }) => assessment === 'wrong');
    return wrong && `The verifier answered ${wrong.result.verdict} when ${FAULTS[wrong.fault]}.`;
  }

  return async (subject, samples) => {
    const trials: Trial[] = [];
    for (const defence of defences) trials.push(await runTrial(subject, defence, samples));
    return trials;
  };
}
