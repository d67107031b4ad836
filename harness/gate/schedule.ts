import type { Seed } from '../base/random.js';
import { refusalsOfControls } from './refusals.js';
import { type Examiner, type Round, runRound } from './round.js';
import type { Snapshot } from './snapshot.js';
import type { ControlsEvery, Refusal, VerifierCall } from './types.js';

/** `borrowed` are the calls on controls that an earlier verification made and this one rests on. */
export type Verification = Round & { borrowed: VerifierCall[] };

/** Decides which verifications run the controls. */
export interface Schedule {
  verify(live: Snapshot, seed: Seed): Promise<Verification>;
  /** What keeps the gate closed even to receipts that were issued before a control failed. */
  standing(): Refusal[];
}

export function everyTime(examiner: Examiner): Schedule {
  return {
    verify: async (live, seed) => ({ ...(await runRound(examiner, live, seed)), borrowed: [] }),
    standing: () => [],
  };
}

export function lessOften(examiner: Examiner, { verifications = Infinity, ms = Infinity }: ControlsEvery): Schedule {
  let latest: { round: Promise<Round>; startedAt: number; uses: number; running: boolean } | undefined;
  // The controls that failed are asked again, because a fresh draw might miss the fault and open the gate.
  let failed: { round: Round; refusals: Refusal[] } | undefined;

  async function run(live: Snapshot, seed: Seed): Promise<Verification> {
    const pending = runRound(examiner, live, seed, failed?.round);
    const current = { round: pending, startedAt: performance.now(), uses: 1, running: true };
    latest = current;
    try {
      const round = await pending;
      const refusals = refusalsOfControls(examiner.spec, examiner.guards, round.calls);
      failed = refusals.length > 0 ? { round, refusals } : undefined;
      return { ...round, borrowed: [] };
    } catch (error) {
      latest = undefined;
      throw error;
    } finally {
      current.running = false;
    }
  }

  async function verify(live: Snapshot, seed: Seed): Promise<Verification> {
    const current = latest;
    if (!current) return run(live, seed);
    const due = current.uses >= verifications || performance.now() - current.startedAt >= ms;
    if (current.running) {
      // One round at a time: a burst of calls pays for one, and an old round cannot overrule a newer one.
      const finished = await current.round.catch(() => undefined);
      if (!finished || current.uses >= verifications) return verify(live, seed);
    } else if (due || failed) return run(live, seed);
    current.uses++;
    const { calls, controls } = await current.round;
    const own = { control: null, result: await examiner.call(live) };
    return { calls: [own], controls, borrowed: calls.filter(({ control }) => control !== null) };
  }

  return { verify, standing: () => structuredClone(failed?.refusals ?? []) };
}
