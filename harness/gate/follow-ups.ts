// Fresh controls decide what a wrong verdict meant: whether it is within the tolerance, and whether it has been mended.
import type { Seed } from '../base/random.js';
import type { DrawnControl } from '../controls/types.js';
import { canStandFor, type FreshControl, freshControls, type Wanted } from './fresh-controls.js';
import type { ControlAnswer, Examiner, Inquiry } from './inquiry.js';
import { inputOf, type Snapshot } from './snapshot.js';
import { controlsToReopen, MOST_FOLLOW_UPS, ODDS, oddsAfter, toleratedOn } from './tolerance.js';
import { faultKey, type LastingFault, MISSED_ARTIFACT, type TrackRecord } from './track-record.js';
import type { Refusal } from './types.js';

/** One round while it runs. */
export interface RoundUnderWay {
  examiner: Examiner;
  inquiry: Inquiry;
  seed: Seed;
}

const MISSED_KEPT = 8;
const LEAST_FOR_A_FAULT = 4;

/** Asks about fresh controls until the sequential test decides whether these mistakes of one clause are tolerable. */
export async function weigh(
  setting: RoundUnderWay,
  mistakes: readonly DrawnControl[],
  from: Snapshot | undefined,
): Promise<{ excused: boolean; answers: ControlAnswer[] }> {
  const { examiner, inquiry } = setting;
  const like = mistakes[0] as DrawnControl;
  const tolerated = toleratedOn(like, examiner.tolerate);
  const inputs = [...new Set(mistakes.map((control) => inputOf(examiner.spec, control)))];
  const answers: ControlAnswer[] = [];
  let questions: Iterator<FreshControl> = unasked(setting, { like, from: [from], stale: inputs });
  let odds = inputs.reduce((sofar) => oddsAfter(sofar, true, tolerated), 1);

  for (let asked = 0; odds < ODDS.refuse && odds > ODDS.excuse && asked < MOST_FOLLOW_UPS && !inquiry.erred; ) {
    // No more are asked at once than it would take to excuse the verifier.
    const batch = take(questions, Math.min(examiner.concurrency, Math.ceil(Math.log2(odds / ODDS.excuse))));
    if (batch.length === 0) {
      // The spec has too few different controls for the test. If most were right, that must do. Otherwise they are
      // asked again, which tells a slip from a lasting mistake.
      const all = inquiry.answers.filter(({ control }) => canStandFor(control, like));
      const different = (some: ControlAnswer[]): number =>
        new Set(some.map(({ control }) => inputOf(examiner.spec, control))).size;
      const wrong = Math.max(inputs.length, different(all.filter(isWrong)));
      if (different(all.filter(({ assessment }) => assessment === 'held')) > wrong) return { excused: true, answers };
      questions = repeats([...mistakes, ...answers.map(({ control }) => control)]);
    }
    asked += batch.length;
    for (const answer of await askAll(inquiry, batch)) {
      answers.push(answer);
      odds = oddsAfter(odds, isWrong(answer), tolerated);
    }
  }
  return { excused: odds <= ODDS.excuse, answers };
}

/** So many more known-bad controls like this one. If the spec has no others, it is itself among them. */
export function moreLike(
  setting: RoundUnderWay,
  like: DrawnControl,
  from: Snapshot | undefined,
  count: number,
): DrawnControl[] {
  const fresh = take(unasked(setting, { like, from: [from], stale: [] }), count).flat();
  return Array.from({ length: count }, (_, at) => fresh[at] ?? like);
}

/** Strikes the faults from the record if the verifier now gets them all right. Otherwise it gives their refusals. */
export async function recover(setting: RoundUnderWay, record: TrackRecord): Promise<Refusal[]> {
  const faults = [...record.faults];
  for (const [, fault] of faults) {
    const needed = Math.max(LEAST_FOR_A_FAULT, Math.ceil(controlsToReopen(fault.failedAttempts) / faults.length));
    if (await isMended(setting, fault, needed, record.lastPassed)) continue;
    fault.failedAttempts++;
    // An artifact on which the verifier now crashes must not keep the gate closed, so the examples decide next time.
    if (setting.inquiry.erred) [fault.from, record.lastPassed] = [undefined, undefined];
    return faults.map(([, { refusal }]) => refusal);
  }
  for (const [key, fault] of faults) if (record.faults.get(key) === fault) record.faults.delete(key);
  return [];
}

async function isMended(
  setting: RoundUnderWay,
  fault: LastingFault,
  needed: number,
  lastPassed?: Snapshot,
): Promise<boolean> {
  const { examiner, inquiry } = setting;
  const { control: like, from } = fault;
  const tolerated = toleratedOn(like, examiner.tolerate);
  const stale = [inputOf(examiner.spec, like), ...fault.missed];
  const [right, wrong]: [DrawnControl[], ControlAnswer[]] = [[], []];
  let questions: Iterator<FreshControl> = unasked(setting, { like, from: [from, lastPassed], stale, closely: true });
  const goesOn = (): boolean => !inquiry.erred && wrong.length <= tolerated * needed;
  const ask = async (batch: FreshControl[]): Promise<void> => {
    for (const answer of await askAll(inquiry, batch)) {
      if (isWrong(answer)) wrong.push(answer);
      else right.push(answer.control);
    }
  };

  for (let asked = 0; right.length < needed && asked < MOST_FOLLOW_UPS && goesOn(); ) {
    // The first is asked alone, so that a verifier that is still broken costs one call.
    const batch = take(questions, asked === 0 ? 1 : Math.min(examiner.concurrency, needed - right.length));
    if (batch.length === 0) questions = repeats(right.length > 0 ? right : [like]);
    asked += batch.length;
    await ask(batch);
  }
  // Controls that were made in other ways cannot show that the verifier now handles this way.
  const sawAlike =
    like.label === MISSED_ARTIFACT || right.some(({ label }) => label === like.label || label === 'retouched');
  if (tolerated === 0 && goesOn() && !sawAlike) await ask(take(repeats([like]), 1));

  fault.missed = [...fault.missed, ...wrong.map(({ control }) => inputOf(examiner.spec, control))].slice(-MISSED_KEPT);
  const mended = right.length >= needed && goesOn();
  if (mended) for (const { call } of wrong) call.tolerated = true;
  return mended;
}

export function isWrong({ assessment }: ControlAnswer): boolean {
  return assessment === 'wrong';
}

/** The answers that tell something: those that were wrong, and those that held with their base passed. */
async function askAll(inquiry: Inquiry, questions: FreshControl[]): Promise<ControlAnswer[]> {
  const answers = await inquiry.ask(questions.flat());
  await inquiry.askBases(answers);
  const asked = new Set(questions.map((question) => question.at(-1)));
  return answers.filter((answer) => asked.has(answer.control) && (isWrong(answer) || answer.assessment === 'held'));
}

/** Fresh controls, less those of this kind that the round has already asked about. */
function unasked({ examiner, inquiry, seed }: RoundUnderWay, wanted: Omit<Wanted, 'seed'>): Generator<FreshControl> {
  const asked = inquiry.answers.filter(({ control }) => control.expect === wanted.like.expect);
  return freshControls(examiner, {
    ...wanted,
    stale: [...wanted.stale, ...asked.map(({ control }) => inputOf(examiner.spec, control))],
    seed: `${seed}/${faultKey(wanted.like)}/${inquiry.calls.length}`,
  });
}

/** The controls in turn, without end. A neighbour is not asked again: it passed, so its control has no excuse. */
function* repeats(controls: readonly DrawnControl[]): Generator<FreshControl> {
  for (;;) {
    for (const { neighbour, leeway, ...control } of controls)
      yield [leeway && !neighbour ? { ...control, leeway } : control];
  }
}

function take<T>(items: Iterator<T>, count: number): T[] {
  const taken: T[] = [];
  while (taken.length < count) {
    const next = items.next();
    if (next.done) break;
    taken.push(next.value);
  }
  return taken;
}
