import type { Fault } from '../../recorder/types.js';
import { FAULT_TRIALS } from '../audit/judging/model-faults.js';
import { createRandom } from '../base/random.js';
import { callVerifier, DEFAULT_TIMEOUT_MS } from '../verifiers/call.js';
import type { Verifier, VerifierResult } from '../verifiers/types.js';
import type { Sample } from './pool.js';
import type { Subject } from './subjects.js';
import type { Counterexample } from './types.js';

/** The lengths of the sequences of calls, each on a new verifier. Some faults show on a first call, some only late. */
const SEQUENCES = [1, 1, 1, 1, 1, 1, 2, 3, 5, 20, 300];
const ENOUGH = { counterexamples: 8, callsOnceFound: 700 };

type Harm = 'passesBad' | 'wrongVerdict' | 'wrongWitness';

/** An unmutated verifier's answers. If it keeps no state, the searches of all its mutants can share them. */
export type Answers = Map<Sample, VerifierResult>;

export interface Search {
  /** The most harmful kind of difference that was found; none for a mutant that seems equivalent. */
  counterexamples: Counterexample[];
  /** Whether it gave a verdict on any call. */
  answers: boolean;
}

/** Gives a mutant and its original the same sequences of calls, and compares their verdicts and witnesses. */
export async function search(
  mutant: Subject,
  original: Subject,
  pool: readonly Sample[],
  known?: Answers,
): Promise<Search> {
  const random = createRandom(0, 'faults in the search');
  const found: Record<Harm, Counterexample[]> = { passesBad: [], wrongVerdict: [], wrongWitness: [] };
  let [calls, answers] = [0, false];
  const finished = (): boolean =>
    calls === pool.length ||
    found.passesBad.length >= ENOUGH.counterexamples ||
    (calls >= ENOUGH.callsOnceFound && found.passesBad.length + found.wrongVerdict.length > 0);

  for (let sequence = 0; !finished(); sequence++) {
    const [mutated, real] = [mutant.create(sequence), original.create(sequence)];
    for (let after = 0; after < (SEQUENCES[sequence % SEQUENCES.length] ?? 1) && !finished(); after++) {
      const sample = pool[calls++] as Sample;
      const fault = mutant.usesModel && random.next() < 0.3 ? random.pick(FAULT_TRIALS).fault : null;
      const got = await call(mutant, mutated, sample, fault);
      const right = known?.get(sample) ?? (await call(original, real, sample, fault));
      known?.set(sample, right);
      answers ||= got.verdict !== 'error';
      if (told(got) === told(right)) continue;
      const alone = after === 0 || told(await call(mutant, mutant.create(sequence), sample, fault)) === told(got);
      const difference = { ...sample, verdict: got.verdict, expected: right.verdict, after: alone ? 0 : after, fault };
      found[harmOf(difference)].push(difference);
    }
  }
  const worst = Object.values(found).find((kind) => kind.length > 0) ?? [];
  return { answers, counterexamples: worst.slice(0, ENOUGH.counterexamples) };
}

async function call(
  subject: Subject,
  verifier: Verifier,
  sample: Sample,
  fault: Fault | null,
): Promise<VerifierResult> {
  subject.injection.fault = fault ?? undefined;
  const result = await callVerifier(verifier, subject.spec, sample.bytes, sample.context, DEFAULT_TIMEOUT_MS);
  subject.injection.fault = undefined;
  return result;
}

function told({ verdict, violations = [] }: VerifierResult): string {
  return JSON.stringify([verdict, violations.map(({ clause, span }) => [clause, span])]);
}

function harmOf({ verdict, expected, breaks }: Counterexample): Harm {
  if (verdict === expected) return 'wrongWitness';
  return verdict === 'pass' && breaks.length > 0 ? 'passesBad' : 'wrongVerdict';
}
