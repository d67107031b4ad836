import { randomBytes } from 'node:crypto';
import { digestJson, digestText } from '../base/digest.js';
import { MustfailError } from '../base/error.js';
import type { Seed } from '../base/random.js';
import { drawControls } from '../controls/draw.js';
import { lookUp } from '../spec/text/template.js';
import type { Artifact, Context } from '../spec/types.js';
import { callVerifier } from '../verifiers/call.js';
import type { Verifier } from '../verifiers/types.js';
import { inOrder, readReceipt, refusalsOfDelivery, refusalsOfExamination, resultOnArtifact } from './refusals.js';
import type { Examiner } from './round.js';
import { everyTime, lessOften, type Schedule } from './schedule.js';
import { type Settings, settingsOf } from './settings.js';
import { signReceipt } from './signing/receipt.js';
import { snapshotOf } from './snapshot.js';
import type { Gate, GateEvent, GateOptions, Receipt } from './types.js';

// This overload comes first because the next, when tried, widens an inline verifier's `verdict: 'pass'` to a string.
/** A gate that delivers an artifact only if its verifier passed it, and showed on controls that it can fail. */
export function createGate<A = Artifact, C = Context>(
  options: GateOptions<A, C> & { verifier: Verifier<A, C> },
): Gate<A, C>;
/** A gate that only delivers, on receipts that another process signed. */
export function createGate(options: GateOptions & { verifier?: undefined; publicKey: string }): Gate<unknown, unknown>;
export function createGate<A = Artifact, C = Context>(options: GateOptions<A, C>): Gate<A, C>;
export function createGate<A, C>(options: GateOptions<A, C>): Gate<A, C> {
  return assembleGate(options, drawControls);
}

/** The gate, with its source of controls as a parameter, so that the many gates of a matrix can share their draws. */
export function assembleGate<A, C>(options: GateOptions<A, C>, draw: Examiner['draw']): Gate<A, C> {
  const settings = settingsOf(options);
  const { spec, guards, privateKey, publicKey, signOff, onEvent } = settings;
  const schedule = scheduleOf(settings, draw);
  const nextSeed = seeds(settings.seed);
  const emit = (event: GateEvent): unknown => onEvent?.(structuredClone(event));

  return {
    async verify(artifact, context) {
      if (!schedule) throw new MustfailError('usage', 'This gate has no verifier, so it can only deliver.');
      const live = snapshotOf(spec, artifact, context);
      // This throws if a fact is missing. A verifier would look for the word "undefined", not find it, and pass.
      for (const name of spec.check.inputs) lookUp(live.context, name);
      const { calls, borrowed, controls } = await schedule.verify(live, nextSeed());
      const unsigned: Receipt = structuredClone({
        format: 1,
        ...resultOnArtifact(calls),
        digests: { artifact: digestText(live.bytes), context: digestJson(live.context), spec: spec.digest },
        guards,
        refusals: refusalsOfExamination(spec, guards, { ...live, calls: [...borrowed, ...calls] }),
        controls,
        issuedAt: new Date().toISOString(),
      });
      const receipt = privateKey === undefined ? unsigned : signReceipt(unsigned, privateKey);
      await emit({ type: 'verification', ...live, calls, receipt });
      return receipt;
    },

    async deliver(artifact, context, presented, send) {
      if (typeof send !== 'function') {
        throw new MustfailError('usage', 'deliver takes the artifact, the context, the receipt and a send function.');
      }
      const live = snapshotOf(spec, artifact, context);
      const refusals = inOrder([
        ...refusalsOfDelivery({ spec, guards, ...live, receipt: presented, publicKey, signOff }),
        ...(schedule?.standing() ?? []),
      ]);
      if (onEvent) await emit({ type: 'delivery', ...live, receipt: readReceipt(presented).receipt, refusals });
      const [first] = refusals;
      if (first) return { delivered: false, ...first, refusals };
      await send(live.bytes);
      return { delivered: true };
    },
  };
}

function scheduleOf<A, C>(
  { spec, guards, verifier, timeoutMs, controlsEvery }: Settings<A, C>,
  draw: Examiner['draw'],
): Schedule | undefined {
  if (!verifier) return undefined;
  const call: Examiner['call'] = ({ bytes, context }) => callVerifier(verifier, spec, bytes, context, timeoutMs);
  const examiner = { spec, guards, call, draw };
  return controlsEvery ? lessOften(examiner, controlsEvery) : everyTime(examiner);
}

/** The first verification uses the seed as it is, so that a receipt's seed given to a new gate repeats its controls. */
function seeds(seed: Seed | undefined): () => Seed {
  let count = 0;
  return () => {
    if (seed === undefined) return randomBytes(16).toString('hex');
    return ++count === 1 ? seed : `${seed}/${count}`;
  };
}
