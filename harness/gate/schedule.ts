import type { Seed } from '../base/random.js';
import { LONGEST_TIMER_MS } from '../base/usage.js';
import type { Examiner } from './inquiry.js';
import { inOrder, resultOnArtifact } from './refusals.js';
import { type Round, type RoundPlan, runRound } from './round.js';
import type { Snapshot } from './snapshot.js';
import type { Telemetry } from './telemetry.js';
import { createTrackRecord, type TrackRecord } from './track-record.js';
import type { ControlsEvery, Health, Refusal } from './types.js';

/** The calls that a verification made, and the controls that it rests on, with their refusals. */
export type Examined = Pick<Round, 'calls' | 'controls' | 'refusals'>;

/** Decides when the controls run, and keeps the gate closed from a failure until the verifier has recovered. */
export interface Schedule {
  record: TrackRecord;
  verify(live: Snapshot, seed: Seed, signal: AbortSignal): Promise<Examined>;
  /** Runs a round from the examples if none has run, or if the gate is closed and due for another attempt. */
  ready(): Promise<void>;
  /** What keeps the gate closed, even to receipts that were issued before a control failed. */
  standing(): Refusal[];
  status(): Pick<Health, 'cause' | 'lastRound'>;
}

interface Surroundings {
  every?: ControlsEvery;
  /** Aborts when the gate is shut down. */
  stopped: AbortSignal;
  /** The seed of a round that no verification runs. */
  nextSeed(): Seed;
  telemetry: Telemetry;
}

const LONGEST_BACKOFF = { verifications: 100, ms: 60_000 };

export function createSchedule(examiner: Examiner, { every, stopped, nextSeed, telemetry }: Surroundings): Schedule {
  const { verifications = Infinity, ms = Infinity, background = false } = every ?? {};
  const { falsePass, falseFail } = examiner.tolerate;
  const record = createTrackRecord(examiner, every !== undefined || falsePass + falseFail > 0);
  /** The latest round to finish, without its calls, which may be large. */
  let last: (Pick<Round, 'controls' | 'refusals' | 'crossCheck'> & Pick<Health, 'lastRound'>) | undefined;
  /** At most one shared round runs at a time, so a burst pays for one, and an old one cannot overrule a newer one. */
  let running: Promise<Round> | undefined;
  let [startedAt, endedAt, uses, borrowers, failures] = [0, 0, 0, 0, 0];
  let waitsForRounds = true;
  let timer: NodeJS.Timeout | undefined;
  /** Lets a background round begin, if one is waiting to. */
  let begin = (): void => {};
  stopped.addEventListener('abort', () => clearTimeout(timer));

  async function verify(live: Snapshot, seed: Seed, signal: AbortSignal): Promise<Examined> {
    if (!every) return withFaults(await examine({ live, seed, shared: false, signal }));
    begin();
    while (waitsForRounds) {
      if (!running && !isDue()) break;
      if (!running) return withFaults(await startShared({ live, seed }));
      await running.catch(() => {});
      signal.throwIfAborted();
      if (!running && uses < verifications) break;
    }
    uses++;
    borrowers++;
    const { controls } = last as NonNullable<typeof last>;
    const before = standing();
    const result = await examiner.call(live, signal);
    signal.throwIfAborted();
    record.noteArtifact(live, result);
    // A verdict that was given while the gate was closed is not trusted, though the gate has reopened since.
    const refusals = inOrder([...standing(), ...before]);
    if (!waitsForRounds && !running && isDue()) startInBackground();
    return { calls: [{ control: null, result }], controls, refusals };
  }

  async function ready(): Promise<void> {
    begin();
    if (running) await running;
    else if (!last || (causes().length > 0 && isDue())) await startShared({ seed: nextSeed() });
  }

  function isDue(): boolean {
    if (!last || uses >= verifications) return true;
    if (causes().length === 0) return performance.now() - startedAt >= ms || record.doubts.size > 0;
    const wait = backoff();
    return borrowers >= wait.verifications || performance.now() - endedAt >= wait.ms;
  }

  /** A closed gate tries again after so many verifications or so much time, whichever comes first. */
  function backoff(): typeof LONGEST_BACKOFF {
    return {
      verifications: Math.min(Math.floor(2 ** (failures - 4)), LONGEST_BACKOFF.verifications),
      ms: Math.min(500 * 2 ** failures, LONGEST_BACKOFF.ms, ms),
    };
  }

  /** The round belongs to the gate, so it goes on for the others if the verification that started it is aborted. */
  function startShared(plan: Omit<RoundPlan, 'shared' | 'signal'>): Promise<Round> {
    clearTimeout(timer);
    [startedAt, uses, borrowers] = [performance.now(), plan.live && !plan.detached ? 1 : 0, 0];
    running = examine({ ...plan, shared: true, signal: stopped }).then(
      (round) => {
        running = undefined;
        const closed = causes().length > 0;
        if (background && !closed) waitsForRounds = false;
        const delay = closed ? backoff().ms : ms;
        if (background && delay < Infinity && !stopped.aborted) {
          timer = setTimeout(startInBackground, Math.min(delay, LONGEST_TIMER_MS)).unref();
        }
        return round;
      },
      (error: unknown) => {
        // Nothing was shown, so the next verification runs a round itself, and meets the error if it lasts.
        [running, uses, waitsForRounds, record.lastPassed] = [undefined, Infinity, true, undefined];
        throw error;
      },
    );
    return running;
  }

  function startInBackground(): void {
    startShared({ live: record.lastPassed, seed: nextSeed(), detached: true }).catch(() => {});
  }

  async function examine(plan: RoundPlan): Promise<Round> {
    if (plan.detached) {
      // Drawing blocks the event loop, so the request that made the round due is answered first. A loop of
      // verifications may never yield to the event loop, so the next of them lets it begin too.
      await new Promise<void>((resolve) => {
        begin = resolve;
        setImmediate(resolve);
      });
    }
    const [began, ranAt] = [performance.now(), new Date().toISOString()];
    let round = await telemetry.round(plan, () => runRound(examiner, record, plan));
    let [calls, fromArtifact] = [round.calls.length, plan.live !== undefined];
    if (plan.shared && plan.live && round.spoilt) {
      const own = round.calls.filter(({ control }) => control === null);
      const fromExamples = { ...plan, live: undefined };
      if (record.lastPassed === plan.live) record.lastPassed = undefined;
      round = await telemetry.round(fromExamples, () => runRound(examiner, record, fromExamples));
      [calls, fromArtifact] = [calls + round.calls.length, false];
      round.calls.push(...own);
    }
    endedAt = performance.now();
    const { controls, crossCheck, held } = round;
    // A verifier that crashes on one artifact while it answers on other controls is not out of order.
    const isOdd =
      !plan.shared &&
      resultOnArtifact(round.calls).verdict === 'error' &&
      round.answers.some(({ call }) => call.result.verdict !== 'error');
    const refusals = round.refusals.filter(({ guard }) => !isOdd || guard !== 'verifier_error');
    failures = held ? 0 : failures + 1;
    const from = fromArtifact ? 'artifact' : 'examples';
    last = { controls, refusals, crossCheck, lastRound: { ranAt, ms: Math.round(endedAt - began), calls, from, held } };
    return round;
  }

  function withFaults({ calls, controls, refusals }: Round): Examined {
    return { calls, controls, refusals: inOrder([...refusals, ...faults()]) };
  }

  function faults(): Refusal[] {
    return [...record.faults.values()].map(({ refusal }) => refusal);
  }

  function standing(): Refusal[] {
    return inOrder([...(every && last ? last.refusals : []), ...faults()]);
  }

  /** A gate that runs its controls every time has no standing refusals, but its last round still tells how it is. */
  function causes(): Refusal[] {
    const crossCheck = !record.remembers && last?.crossCheck ? [last.crossCheck] : [];
    return inOrder([...(last?.refusals ?? []), ...faults(), ...crossCheck]);
  }

  function status(): Pick<Health, 'cause' | 'lastRound'> {
    const [cause = null] = causes();
    // The verifier's own words about a live artifact may quote it, and a health route is often public.
    const quotes = cause?.guard === 'verifier_error' && last?.lastRound?.from === 'artifact';
    const shown = quotes ? { ...cause, reason: 'The verifier gave no verdict on a control.' } : cause;
    return { cause: shown, lastRound: last?.lastRound ?? null };
  }

  return { record, verify, ready, standing, status };
}
