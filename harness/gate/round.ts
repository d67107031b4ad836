import { createRandom, type Seed } from '../base/random.js';
import type { drawControls } from '../controls/draw.js';
import type { Control } from '../controls/types.js';
import { artifactOf } from '../spec/bytes.js';
import type { Example, Spec } from '../spec/types.js';
import type { VerifierResult } from '../verifiers/types.js';
import { guardOf } from './guards/controls.js';
import { GUARDS } from './guards/index.js';
import type { Snapshot } from './snapshot.js';
import type { GuardName, Receipt, VerifierCall } from './types.js';

/** The calls on one artifact and on the controls drawn for it. */
export interface Round {
  calls: VerifierCall[];
  controls: Receipt['controls'];
}

interface Drawn {
  controls: Control[];
  seed: Seed;
  notIsolated: string[];
}

export interface Examiner {
  draw: typeof drawControls;
  spec: Spec;
  guards: readonly GuardName[];
  call(subject: Snapshot): Promise<VerifierResult>;
}

/**
 * One call after another, so that a verifier that keeps state between calls meets good and bad in turn.
 * The controls are fresh, unless they are those of a round to `repeat`.
 */
export async function runRound(examiner: Examiner, live: Snapshot, seed: Seed, repeat?: Round): Promise<Round> {
  const { controls, ...origin } = draw(examiner, live, seed, repeat);
  const place = createRandom(seed, 'place of the artifact').integer(0, controls.length);
  const ranAt = controls.length > 0 ? new Date().toISOString() : null;
  const calls: VerifierCall[] = [];
  for (const control of [...controls.slice(0, place), null, ...controls.slice(place)]) {
    calls.push({ control, result: await examiner.call(control ?? live) });
  }
  return { calls, controls: { ...origin, count: controls.length, ranAt } };
}

function draw(examiner: Examiner, { bytes, context }: Snapshot, seed: Seed, repeat?: Round): Drawn {
  const { spec } = examiner;
  const guards = examiner.guards.filter((guard) => GUARDS[guard].controls);
  const near = repeat
    ? drawnIn(repeat)
    : drawFor(examiner, guards, seed, { artifact: artifactOf(spec, bytes), context });
  // An artifact may offer no edge where the examples do, and a guard with no control refuses.
  const unserved = guards.filter((guard) => !near.controls.some((control) => guardOf(control) === guard));
  const far = drawFor(examiner, unserved, seed);
  const { notIsolated } = unserved.includes('clause_control') ? far : near;
  return { controls: [...near.controls, ...far.controls], seed: near.seed, notIsolated };
}

function drawFor(examiner: Examiner, guards: readonly GuardName[], seed: Seed, live?: Example): Drawn {
  if (guards.length === 0) return { controls: [], seed, notIsolated: [] };
  const kinds = guards.flatMap((guard) => GUARDS[guard].controls ?? []);
  const { controls, notIsolated } = examiner.draw(examiner.spec, { seed, kinds, live, depth: 'gate' });
  const wanted = controls.filter((control) => guards.includes(guardOf(control)));
  return { controls: wanted.map(({ base: _, ...control }) => control), seed, notIsolated };
}

function drawnIn({ calls, controls: { seed, notIsolated } }: Round): Drawn {
  return { controls: calls.flatMap(({ control }) => control ?? []), seed, notIsolated };
}
