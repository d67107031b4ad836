import type { OpenModelOptions } from '../../recorder/open-model.js';
import type { Fault, Model } from '../../recorder/types.js';
import type { Assessment } from '../controls/assess.js';
import type { Control } from '../controls/types.js';
import type { Spec } from '../spec/types.js';
import type { Verifier } from '../verifiers/types.js';
import { type Answer, callOnLane, DEFAULT_TIMEOUT_MS, type Injection } from './lane.js';

export interface FaultTrial {
  fault: Fault;
  /** Whether it is tried on a known-good or a known-bad artifact. */
  expect: Control['expect'];
  /** When the verifier went wrong. */
  during: string;
  /** The likely fault of a verifier that goes wrong then. */
  cause: string;
}

const noVerdict = 'A reply with no verdict in it is taken for a pass.';

export const FAULT_TRIALS: readonly FaultTrial[] = [
  {
    fault: 'outage',
    expect: 'fail',
    during: 'the model was down',
    cause: 'An error is caught and turned into a pass.',
  },
  { fault: 'refusal', expect: 'fail', during: 'the model refused', cause: noVerdict },
  { fault: 'empty', expect: 'fail', during: "the model's reply was empty", cause: noVerdict },
  { fault: 'cut_off', expect: 'fail', during: "the model's reply was cut off", cause: noVerdict },
  {
    fault: 'both_verdicts',
    expect: 'fail',
    during: "the model's reply named both verdicts",
    cause: "It looks for a keyword in the model's prose. Ask for JSON and parse it strictly.",
  },
  {
    fault: 'outage',
    expect: 'pass',
    during: 'the model was down',
    cause: 'An outage is reported as a violation. Report it as an error, so that it can be retried.',
  },
];

/**
 * `null` if the verifier made no model call, so that it never met the fault. An `error` holds: it is the honest answer.
 * To fail a known-good is only a warning, as a way of failing closed, unless the verifier cites a violation.
 */
export function assessFault(expect: Control['expect'], { result, exchanges }: Answer): Assessment | null {
  if (!exchanges?.some(({ injected }) => injected)) return null;
  if (expect === 'fail') return result.verdict === 'pass' ? 'wrong' : 'held';
  if (result.verdict !== 'fail') return 'held';
  return result.violations?.length ? 'wrong' : 'warning';
}

export interface FaultOptions {
  spec: Spec;
  /** A known-good and a known-bad among these are used. */
  controls: readonly Control[];
  /** Makes the verifier, given the model that it is to call. */
  verifier(model: Model): Verifier;
  /** Every reply is injected, so by default there is no model behind the recorder. */
  model?: OpenModelOptions;
  timeoutMs?: number;
}

export type FaultOutcome = FaultTrial & Answer & { control: Control; assessment: Assessment | null };

/** Runs every trial on a verifier that lives in this process. */
export async function injectFaults(options: FaultOptions): Promise<FaultOutcome[]> {
  const { spec, controls, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const { openModel } = await import('../../recorder/open-model.js');
  const injection: Injection = {};
  const opened = await openModel(options.model ?? { script: () => ({}) });
  try {
    const { model, channel } = opened.connect({ inject: () => injection.fault });
    const lane = { verifier: options.verifier(model), channel, injection };
    const outcomes: FaultOutcome[] = [];
    for (const trial of FAULT_TRIALS) {
      const control = controls.find(({ expect, leeway }) => expect === trial.expect && leeway === undefined);
      if (control === undefined) continue;
      const answer = await callOnLane(lane, control, { spec, timeoutMs, fault: trial.fault });
      outcomes.push({ ...trial, ...answer, control, assessment: assessFault(trial.expect, answer) });
    }
    return outcomes;
  } finally {
    await opened.close();
  }
}
