import type { DrawnControl } from '../controls/types.js';
import type { VerifierResult } from '../verifiers/types.js';
import { guardOf } from './guards/controls.js';
import { crossChecked } from './guards/cross-check.js';
import type { ControlAnswer, Examiner } from './inquiry.js';
import { inputOf, type Snapshot } from './snapshot.js';
import { DRIFT_ODDS, driftAfter, toleratedOn } from './tolerance.js';
import type { ControlCounts, Health, Refusal } from './types.js';

/** Something that the verifier got wrong, and that fresh controls like it must decide on. */
export interface ControlMistake {
  /** For a `cross_check`, the artifact that was passed. */
  control: DrawnControl;
  refusal: Refusal;
  /** The artifact whose round showed it, since it may show only on artifacts like that one. */
  from?: Snapshot;
}

/** A mistake that no tolerance excuses. */
export interface LastingFault extends ControlMistake {
  /** The latest inputs on which it showed again. They are no longer fresh. */
  missed: string[];
  failedAttempts: number;
}

/** What a gate has learnt about its verifier. Its size is bounded by the spec, however long the gate runs. */
export interface TrackRecord {
  /** Whether faults outlast a verification. They do with `controlsEvery` or `tolerate`. */
  remembers: boolean;
  /** These keep the gate closed. There is at most one for the good and one for the bad controls of each clause. */
  faults: Map<string, LastingFault>;
  /** Mistakes that have yet to be weighed against the tolerance. */
  doubts: Map<string, ControlMistake>;
  lastPassed?: Snapshot;
  /** By clause, with `null` for the controls that aim at none. */
  counts: Map<string | null, ControlCounts>;
  count(answers: readonly ControlAnswer[]): void;
  /** Without a tolerance for its kind, a mistake is a fault at once. */
  noteMistake(mistake: ControlMistake): void;
  addFault(mistake: ControlMistake): void;
  /** Cross-checks the verdict on an artifact, and gives the refusal if it was wrongly passed. */
  noteArtifact(live: Snapshot, result: VerifierResult): Refusal | undefined;
  /** Adds a round's own controls to the long-run test. Follow-ups are left out, since they are no fair sample. */
  noteDrift(answers: readonly ControlAnswer[], from: Snapshot | undefined): void;
}

const NO_COUNTS: ControlCounts = { knownBad: 0, falsePass: 0, knownGood: 0, falseFail: 0, errors: 0, crossCheck: 0 };
export const MISSED_ARTIFACT = 'artifact';
const WRONG_INPUTS_KEPT = 1000;

export function faultKey({ expect, clause }: Pick<DrawnControl, 'expect' | 'clause'>): string {
  return JSON.stringify([expect, clause]);
}

export function controlCountsOf(record: TrackRecord | undefined): Pick<Health, 'clauses' | 'total'> {
  const all = [...(record?.counts ?? [])];
  const total = { ...NO_COUNTS };
  for (const name of Object.keys(total) as (keyof ControlCounts)[]) {
    for (const [, counts] of all) total[name] += counts[name];
  }
  return { clauses: Object.fromEntries(all.filter(([clause]) => clause !== null)), total };
}

export function createTrackRecord({ spec, guards, tolerate }: Examiner, remembers: boolean): TrackRecord {
  const counts = new Map([...spec.clauses.map(({ id }) => id), null].map((id) => [id, { ...NO_COUNTS }]));
  const drift = new Map<string, number>();
  const wrongInputs = new Set<string>();

  /** A verifier that always errs on one input has made one mistake, however often that input is drawn. */
  function isNewMistake(control: DrawnControl): boolean {
    const input = inputOf(spec, control);
    const known = wrongInputs.delete(input);
    wrongInputs.add(input);
    const [oldest = ''] = wrongInputs;
    if (wrongInputs.size > WRONG_INPUTS_KEPT) wrongInputs.delete(oldest);
    return !known;
  }

  const record: TrackRecord = {
    remembers,
    faults: new Map(),
    doubts: new Map(),
    counts,

    count(answers) {
      for (const { control, assessment } of answers) {
        const own = counts.get(control.clause);
        if (own && assessment === 'error') own.errors++;
        if (!own || (assessment !== 'held' && assessment !== 'wrong')) continue;
        own[control.expect === 'fail' ? 'knownBad' : 'knownGood']++;
        if (assessment === 'wrong') own[control.expect === 'fail' ? 'falsePass' : 'falseFail']++;
      }
    },

    noteMistake(mistake) {
      if (toleratedOn(mistake.control, tolerate) > 0) record.doubts.set(faultKey(mistake.control), mistake);
      else record.addFault(mistake);
    },

    addFault(mistake) {
      const key = faultKey(mistake.control);
      // A known fault is put back as a copy, so that a recovery that began before this sign of it cannot strike it.
      if (remembers) record.faults.set(key, { ...mistake, missed: [], failedAttempts: 0, ...record.faults.get(key) });
    },

    noteArtifact(live, { verdict }) {
      if (verdict !== 'pass') return undefined;
      const { breaks = [], reason } = guards.includes('cross_check') ? crossChecked({ spec, ...live }) : {};
      if (!reason) {
        if (remembers) record.lastPassed = live;
        return undefined;
      }
      const refusal: Refusal = { guard: 'cross_check', reason };
      for (const clause of breaks) {
        const own = counts.get(clause);
        if (own) own.crossCheck++;
        const made = { ...live, base: live.bytes, label: MISSED_ARTIFACT };
        const control: DrawnControl = { kind: 'declared', expect: 'fail', clause, breaks, ...made };
        record.noteMistake({ control, refusal, from: live });
      }
      return breaks.length > 0 ? refusal : undefined;
    },

    noteDrift(answers, from) {
      for (const { control, assessment } of answers) {
        const [tolerated, wrong] = [toleratedOn(control, tolerate), assessment === 'wrong'];
        if (tolerated === 0 || (wrong ? !isNewMistake(control) : assessment !== 'held')) continue;
        for (const key of [faultKey(control), control.expect]) {
          const odds = driftAfter(drift.get(key) ?? 1, wrong, tolerated);
          // Half of the evidence is kept, so that a verifier that is not mended soon closes the gate again.
          drift.set(key, odds < DRIFT_ODDS ? odds : Math.sqrt(DRIFT_ODDS));
          if (odds < DRIFT_ODDS) continue;
          const mistake = control.expect === 'fail' ? 'passed known-bad' : 'rejected known-good';
          const scope = key === control.expect || control.clause === null ? '' : ` for clause "${control.clause}"`;
          const reason = `Across verifications, the verifier has ${mistake} controls${scope} more often than is tolerated.`;
          record.addFault({ control, from, refusal: { guard: guardOf(control), reason } });
        }
      }
    },
  };
  return record;
}
