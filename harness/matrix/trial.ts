import { injectFaults } from '../audit/faults.js';
import { drawControls } from '../controls/draw.js';
import type { Draw } from '../controls/types.js';
import { assembleGate } from '../gate/gate.js';
import { BLAMING, type Defence } from './defences.js';
import type { Sample } from './search/pool.js';
import type { Subject } from './subjects.js';

/** What one defence made of one verifier on one seed. */
export interface Trial {
  /** Each guard that blamed the verifier, or `injected_fault`, with its reason. */
  blame: Map<string, string>;
  error: string | null;
  shippedWrong: boolean;
  /** Verifier calls for each verification. */
  calls: number[];
}

export interface Round {
  seed: number;
  draw: typeof drawControls;
}

/** Drawing is a pure function and most of a trial's time, so the verifiers of one seed share their draws. */
export function roundOf(seed: number): Round {
  const drawn = new Map<string, Draw>();
  const draw: Round['draw'] = (spec, options) => {
    const key = JSON.stringify([spec.digest, options]);
    const result = drawn.get(key) ?? drawControls(spec, options);
    drawn.set(key, result);
    return result;
  };
  return { seed, draw };
}

/** Takes each artifact through a gate of its own, with a new verifier, from verification to delivery. */
export async function runTrial(subject: Subject, defence: Defence, samples: Sample[], round: Round): Promise<Trial> {
  const trial: Trial = { blame: new Map(), error: null, shippedWrong: false, calls: [] };
  for (const [index, { bytes, context, breaks }] of samples.entries()) {
    const seed = `${round.seed}/${index}`;
    const gate = assembleGate(
      { spec: subject.spec, verifier: subject.create(seed), guards: defence.guards, seed },
      round.draw,
    );
    const receipt = await gate.verify(bytes, context);
    const outcome = await gate.deliver(bytes, context, receipt, () => {
      trial.shippedWrong ||= breaks.length > 0;
    });
    trial.calls.push(receipt.controls.count + 1);
    for (const { guard, reason } of outcome.delivered ? [] : outcome.refusals) {
      if (BLAMING.includes(guard)) trial.blame.set(guard, reason);
      if (guard === 'verifier_error') trial.error = reason;
    }
  }
  const finding = defence.name === 'all' && subject.usesModel ? await injectedFinding(subject, round) : undefined;
  if (finding) trial.blame.set('injected_fault', finding);
  return trial;
}

async function injectedFinding({ spec, create }: Subject, { seed, draw }: Round): Promise<string | undefined> {
  const { controls } = draw(spec, { seed, kinds: ['clause', 'known-good'], depth: 'gate' });
  const outcomes = await injectFaults({ spec, controls, verifier: (model) => create(seed, model) });
  const wrong = outcomes.find(({ assessment }) => assessment === 'wrong');
  return wrong && `The verifier answered ${wrong.result.verdict} when ${wrong.during}.`;
}
