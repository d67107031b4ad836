import { groupBy } from '../base/maps.js';
import { createRandom, type Seed } from '../base/random.js';
import type { DrawnControl } from '../controls/types.js';
import { artifactOf } from '../spec/bytes.js';
import { isWrong, moreLike, type RoundUnderWay, recover, weigh } from './follow-ups.js';
import { describeWrong, guardOf } from './guards/controls.js';
import { GUARDS } from './guards/index.js';
import { type ControlAnswer, type Examiner, openInquiry } from './inquiry.js';
import { inOrder, refusalsOfControls } from './refusals.js';
import type { Snapshot } from './snapshot.js';
import { catchesToTrust, toleratedOn } from './tolerance.js';
import { faultKey, type TrackRecord } from './track-record.js';
import { GUARD_NAMES, type GuardName, type Receipt, type Refusal, type VerifierCall } from './types.js';

export interface RoundPlan {
  /** The artifact to make the controls from, and to ask about among them. Without one they come from the examples. */
  live?: Snapshot;
  seed: Seed;
  /** Other verifications will rest on this round. */
  shared: boolean;
  /** It runs in the background, as part of no request. */
  detached?: boolean;
  signal: AbortSignal;
}

export interface Round {
  calls: VerifierCall[];
  answers: ControlAnswer[];
  controls: Receipt['controls'];
  /** Those that refuse on the controls, whatever the artifact. */
  refusals: Refusal[];
  /** No guard refuses, and no fault is on record. */
  held: boolean;
  /** The artifact was passed, though it breaks the spec. */
  crossCheck?: Refusal;
  /** The artifact did not pass or a call gave no verdict, so the round may say more about the artifact than the verifier. */
  spoilt: boolean;
}

type Drawn = Pick<Receipt['controls'], 'notIsolated' | 'fromExamples'> & { controls: DrawnControl[] };

const REDRAWS = 2;

/** Puts controls to the verifier, with the artifact at a random place among them, until they have proved something. */
export async function runRound(examiner: Examiner, record: TrackRecord, plan: RoundPlan): Promise<Round> {
  const { live, seed, shared, signal } = plan;
  const inquiry = openInquiry(examiner, live, shared, signal);
  const setting: RoundUnderWay = { examiner, inquiry, seed };
  const ranAt = new Date().toISOString();

  const unmended = await recover(setting, record);
  const mended = unmended.length === 0;
  const { controls, ...origin } = mended ? draw(examiner, seed, live) : { controls: [], notIsolated: [] };
  const place = createRandom(seed, 'place of the artifact').integer(0, controls.length);
  const answers = await inquiry.ask([...controls.slice(0, place), null, ...controls.slice(place)]);
  const crossCheck = live && inquiry.own && record.noteArtifact(live, inquiry.own.result);
  const rejected = live !== undefined && inquiry.own?.result.verdict !== 'pass';
  const from = rejected ? undefined : live;

  // A round that has failed, or whose artifact will not be delivered, is not worth further calls.
  const failed = answers.some(
    ({ control, assessment }) => assessment === 'wrong' && toleratedOn(control, examiner.tolerate) === 0,
  );
  if (mended && !rejected && !failed && !inquiry.erred) {
    answers.push(...(await proveCatches(setting, answers)));
    answers.push(...(await confirmCatches(setting, record, answers, from)));
    origin.notIsolated = [...origin.notIsolated, ...unprovedClauses(answers)];
  }
  if (mended) await settleMistakes(setting, record, answers, from);
  record.noteDrift(answers, from);
  record.count(inquiry.answers);

  const { calls } = inquiry;
  const count = calls.filter(({ control }) => control !== null).length;
  const tolerated = calls.filter((call) => call.tolerated).length;
  const refusals = mended ? refusalsOfControls(examiner.spec, examiner.guards, calls) : inOrder(unmended);
  return {
    calls,
    answers: inquiry.answers,
    controls: { seed, ...origin, count, ranAt: count > 0 ? ranAt : null, ...(tolerated > 0 && { tolerated }) },
    refusals,
    held: refusals.length === 0 && record.faults.size === 0,
    crossCheck,
    spoilt: mended && (rejected || inquiry.erred),
  };
}

function draw(examiner: Examiner, seed: Seed, live: Snapshot | undefined): Drawn {
  const guards = examiner.guards.filter((guard) => GUARDS[guard].controls);
  const near = drawFor(examiner, guards, seed, live);
  // An artifact may offer no edge where the examples do, and a guard with no control refuses.
  const unserved = guards.filter((guard) => live && !near.controls.some((control) => guardOf(control) === guard));
  const far = drawFor(examiner, unserved, seed);
  const { notIsolated } = unserved.includes('clause_control') ? far : near;
  return { ...near, controls: [...near.controls, ...far.controls], notIsolated };
}

function drawFor({ spec, draw }: Examiner, guards: readonly GuardName[], seed: Seed, from?: Snapshot): Drawn {
  if (guards.length === 0) return { controls: [], notIsolated: [] };
  const kinds = guards.flatMap((guard) => GUARDS[guard].controls ?? []);
  const live = from && { artifact: artifactOf(spec, from.bytes), context: from.context };
  const { controls, notIsolated, fromExamples } = draw(spec, { seed, kinds, live, depth: 'gate' });
  return {
    controls: controls.filter((control) => guards.includes(guardOf(control))),
    notIsolated,
    ...(fromExamples && { fromExamples }),
  };
}

/**
 * A verifier may reject a known-bad for a rule of its own that the base breaks too. So a catch counts only if the base
 * passes, and the examples give other controls in place of those whose base does not.
 */
async function proveCatches(
  { examiner, inquiry, seed }: RoundUnderWay,
  answers: readonly ControlAnswer[],
): Promise<ControlAnswer[]> {
  const aim = ({ control }: Pick<ControlAnswer, 'control'>): string => `${guardOf(control)} ${faultKey(control)}`;
  const added: ControlAnswer[] = [];
  await inquiry.askBases(answers);
  for (let redraw = 1; redraw <= REDRAWS && !inquiry.erred; redraw++) {
    const all = [...answers, ...added];
    const served = new Set(all.filter(({ assessment }) => assessment !== 'unproved').map(aim));
    const lacking = all.filter((answer) => !served.has(aim(answer)));
    if (lacking.length === 0) break;
    const aims = new Set(lacking.map(aim));
    const guards = [...new Set(lacking.map(({ control }) => guardOf(control)))];
    const { controls } = drawFor(examiner, guards, `${seed}/redraw ${redraw}`);
    const again = await inquiry.ask(controls.filter((control) => aims.has(aim({ control }))));
    await inquiry.askBases(again);
    added.push(...again);
  }
  return added;
}

/** The clauses whose every known-bad was rejected together with its base. */
function unprovedClauses(answers: readonly ControlAnswer[]): string[] {
  const bad = answers.filter(({ control }) => control.expect === 'fail');
  const shown = new Set(bad.filter(({ assessment }) => assessment !== 'unproved').map(({ control }) => control.clause));
  return [...new Set(bad.flatMap(({ control: { clause } }) => (clause === null || shown.has(clause) ? [] : clause)))];
}

/** Under a tolerance, one catch may be a blind verifier's slip, so each clause must be caught several times at first. */
async function confirmCatches(
  setting: RoundUnderWay,
  record: TrackRecord,
  answers: readonly ControlAnswer[],
  from?: Snapshot,
): Promise<ControlAnswer[]> {
  const { examiner, inquiry } = setting;
  const needed = catchesToTrust(examiner.tolerate);
  if (needed === 1 || inquiry.erred) return [];
  const more = examiner.spec.clauses.flatMap(({ id }) => {
    const own = answers.filter(({ control }) => control.clause === id && control.expect === 'fail');
    const caught = own.filter(({ assessment }) => assessment === 'held');
    const { knownBad = 0, falsePass = 0 } = record.counts.get(id) ?? {};
    const lacking = needed - (knownBad - falsePass) - caught.length;
    return caught[0] && lacking > 0 ? moreLike(setting, caught[0].control, from, lacking) : [];
  });
  const added = await inquiry.ask(more);
  await inquiry.askBases(added);
  return added;
}

/** Marks the wrong verdicts that the tolerance excuses, and records the rest as faults. */
async function settleMistakes(
  setting: RoundUnderWay,
  record: TrackRecord,
  answers: readonly ControlAnswer[],
  from?: Snapshot,
): Promise<void> {
  const { inquiry } = setting;
  // In the order of the guards, so that a blind clause is blamed on its own control and not on a probe.
  const rank = ({ control }: ControlAnswer): number => GUARD_NAMES.indexOf(guardOf(control));
  const wrong = groupBy(
    answers.filter(isWrong).sort((a, b) => rank(a) - rank(b)),
    ({ control }) => faultKey(control),
  );
  for (const [{ control, call }] of wrong.values()) {
    const reason = `${describeWrong(control, call.result)}.`;
    record.noteMistake({ control, from, refusal: { guard: guardOf(control), reason } });
  }
  // The doubts are taken off the record meanwhile, so that concurrent rounds do not weigh them too.
  const doubts = new Map(record.doubts);
  record.doubts.clear();
  try {
    for (const [key, doubt] of doubts) {
      // Follow-ups could not save a round that has failed.
      if (record.faults.size > 0 || inquiry.erred) return;
      const own = wrong.get(key) ?? [];
      const mistakes = own.length > 0 ? own.map(({ control }) => control) : [doubt.control];
      const { excused, answers: followUps } = await weigh(setting, mistakes, doubt.from);
      if (inquiry.erred) {
        // The error may be due to that artifact, so the examples alone decide next time.
        doubt.from = undefined;
        return;
      }
      doubts.delete(key);
      if (excused) for (const { call } of [...own, ...followUps.filter(isWrong)]) call.tolerated = true;
      else record.addFault(doubt);
    }
  } finally {
    for (const doubt of doubts.values()) record.noteMistake(doubt);
  }
}
