import { randomBytes } from 'node:crypto';
import { digestJson, digestText } from '../base/digest.js';
import { messageOf } from '../base/error.js';
import type { Seed } from '../base/random.js';
import { checkOptionNames, checkUsage } from '../base/usage.js';
import { drawControls } from '../controls/draw.js';
import { lookUp } from '../spec/text/template.js';
import type { Artifact, Context } from '../spec/types.js';
import { callVerifier } from '../verifiers/call.js';
import type { Verifier } from '../verifiers/types.js';
import type { Examiner } from './inquiry.js';
import { createLifetime } from './lifetime.js';
import {
  inOrder,
  readReceipt,
  refusalsOfArtifact,
  refusalsOfDelivery,
  refusalsOfVerdict,
  resultOnArtifact,
} from './refusals.js';
import { createSchedule, type Examined } from './schedule.js';
import { settingsOf } from './settings.js';
import { signReceipt } from './signing/receipt.js';
import { type Snapshot, snapshotOf } from './snapshot.js';
import { createTelemetry } from './telemetry.js';
import { controlCountsOf } from './track-record.js';
import {
  type Gate,
  type GateEvent,
  type GateOptions,
  type Health,
  type Outcome,
  RECEIPT_FORMAT,
  type Receipt,
  type Refusal,
} from './types.js';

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
  const { spec, verifier, guards, mode, timeoutMs, seed, privateKey, publicKey, signOff, onEvent } = settings;
  const telemetry = createTelemetry(spec, mode);
  const lifetime = createLifetime();
  const examiner: Examiner | undefined = verifier && {
    ...settings,
    draw,
    call: ({ bytes, context }, signal) => callVerifier(verifier, spec, bytes, context, timeoutMs, signal),
  };
  const schedule =
    examiner &&
    createSchedule(examiner, {
      every: settings.controlsEvery,
      stopped: lifetime.stopped,
      nextSeed: seeds(seed === undefined ? undefined : `${seed}/rounds`),
      telemetry,
    });
  const nextSeed = seeds(seed);
  const emit = (event: GateEvent): unknown => onEvent?.(structuredClone(event));
  const totals = { verifications: 0, delivered: 0, refused: 0, wouldRefuse: 0 };

  async function verify(live: Snapshot, signal: AbortSignal): Promise<Receipt> {
    const { calls, controls, refusals } = await examine(live, nextSeed(), signal);
    signal.throwIfAborted();
    const result = resultOnArtifact(calls);
    const unsigned: Receipt = structuredClone({
      format: RECEIPT_FORMAT,
      ...result,
      digests: { artifact: digestText(live.bytes), context: digestJson(live.context), spec: spec.digest },
      guards,
      refusals: inOrder([...refusalsOfArtifact(spec, guards, live, result), ...refusals]),
      controls,
      issuedAt: new Date().toISOString(),
    });
    const receipt = privateKey === undefined ? unsigned : signReceipt(unsigned, privateKey);
    totals.verifications++;
    await emit({ type: 'verification', ...live, calls, receipt });
    return receipt;
  }

  async function examine(live: Snapshot, seed: Seed, signal: AbortSignal): Promise<Examined> {
    checkUsage(examiner && schedule, 'This gate has no verifier, so it can only deliver.');
    try {
      // This throws if a fact is missing. A verifier would look for the word "undefined", not find it, and pass.
      for (const name of spec.check.inputs) lookUp(live.context, name);
      return await schedule.verify(live, seed, signal);
    } catch (error) {
      if (mode !== 'shadow' || signal.aborted) throw error;
      // A gate in shadow must not stop what went out before it, so it reports what an enforcing one would throw.
      const calls = [{ control: null, result: await examiner.call(live, signal) }];
      const refusals: Refusal[] = [{ guard: 'receipt', reason: `No control could run: ${messageOf(error)}` }];
      return { calls, refusals, controls: { seed, count: 0, ranAt: null, notIsolated: [] } };
    }
  }

  async function deliver(live: Snapshot, presented: unknown, send: (bytes: string) => unknown): Promise<Outcome> {
    const all = inOrder([
      ...refusalsOfDelivery({ spec, guards, ...live, receipt: presented, publicKey, signOff }),
      ...structuredClone(schedule?.standing() ?? []),
    ]);
    const receipt = onEvent || mode === 'shadow' ? readReceipt(presented).receipt : null;
    const refusals = mode === 'shadow' && receipt ? refusalsOfVerdict(receipt) : all;
    const shadow = mode === 'shadow' && { wouldRefuse: all };
    if (onEvent) await emit({ type: 'delivery', ...live, receipt, refusals, ...shadow });
    const [first] = refusals;
    if (first) {
      totals.refused++;
      return { delivered: false, ...first, refusals, ...shadow };
    }
    await send(live.bytes);
    totals.delivered++;
    if (all.length > 0) totals.wouldRefuse++;
    return { delivered: true, ...shadow };
  }

  function health(): Health {
    const { cause, lastRound } = schedule?.status() ?? { cause: null, lastRound: null };
    const working = cause ? 'closed' : schedule && !lastRound ? 'starting' : 'open';
    const state = lifetime.stopped.aborted ? 'stopped' : working;
    return structuredClone({ state, mode, cause, lastRound, ...totals, ...controlCountsOf(schedule?.record) });
  }

  return {
    async verify(artifact, context, options = {}) {
      checkUsage(!(options instanceof AbortSignal), 'verify takes its signal as { signal }.');
      checkOptionNames('verify option', options, ['signal']);
      const live = snapshotOf(spec, artifact, context);
      return lifetime.run((signal) => telemetry.verify(() => verify(live, signal)), options.signal);
    },
    async deliver(artifact, context, presented, send) {
      checkUsage(
        typeof send === 'function',
        'deliver takes the artifact, the context, the receipt and a send function.',
      );
      lifetime.stopped.throwIfAborted();
      const live = snapshotOf(spec, artifact, context);
      return telemetry.deliver(
        () => digestText(live.bytes),
        () => deliver(live, presented, send),
      );
    },
    async ready() {
      await lifetime.run(async () => schedule?.ready());
      return health();
    },
    health,
    close: async () => lifetime.stop(),
  };
}

/** The first verification uses the seed as it is, so that a receipt's seed given to a new gate repeats its controls. */
function seeds(seed: Seed | undefined): () => Seed {
  let count = 0;
  return () => {
    if (seed === undefined) return randomBytes(16).toString('hex');
    return ++count === 1 ? seed : `${seed}/${count}`;
  };
}
