import { startRecorder } from '../../recorder/recorder.js';
import type { Recorder } from '../../recorder/types.js';
import { createRandom } from '../base/random.js';
import { fixedControl } from '../controls/fixed.js';
import type { Mutant } from '../grid/definitions.js';
import type { Spec } from '../spec/types.js';
import { DEFENCE_NAMES, type Defence, defencesOf } from './defences.js';
import { type MutantRow, matrixOf, type SeedTrials, summaryOf } from './figures.js';
import { poolOf, type Sample } from './pool.js';
import { type Answers, search } from './search.js';
import { originalOf, REAL, type Subject, type SubjectDefinition, subjectOf } from './subjects.js';
import { trialsOfSeed } from './trial.js';
import type { DefenceName, Matrix } from './types.js';

export interface MatrixOptions {
  spec: Spec;
  mutants: readonly Mutant[];
  seeds: readonly number[];
  defences?: readonly DefenceName[];
  /** One more unmutated verifier that must raise no false alarm, such as a task's own. */
  real?: SubjectDefinition;
  /** The first seeds, if an earlier command has run them. */
  done?: readonly SeedTrials[];
  onSeed?(trials: SeedTrials): void;
  onProgress?(line: string): void;
}

/** A row has no subject where the spec has nothing that the mutant could get wrong. */
type Searched = MutantRow & { subject?: Subject };

/** A schema can have hundreds of keywords, and the audit is the tool for those. */
const MAX_VARIANTS = 24;

/** Runs mutants × defences × seeds through the gate. */
export async function runMatrix(options: MatrixOptions): Promise<Matrix> {
  const { spec, seeds, real, mutants, onProgress } = options;
  // This throws on a spec that nothing breaks, before any time is spent on it.
  const { bytes, context, breaks } = fixedControl(spec);
  const pool = [...poolOf(spec), { bytes, context, breaks }];
  const defences = defencesOf(spec, options.defences ?? DEFENCE_NAMES);
  const recorder = await startRecorder();
  try {
    const { rows, leftOut } = await searchMutants(options, recorder, pool);
    const originals = [REAL, ...(real ? [real] : []), ...mutants.map(originalOf)]
      .filter(({ create }, index, all) => all.findIndex((other) => other.create === create) === index)
      .map((definition) => subjectOf(spec, recorder, definition));
    const trials = [...(options.done ?? [])];
    for (const seed of seeds.slice(trials.length)) {
      onProgress?.(`Seed ${trials.length + 1} of ${seeds.length}`);
      const ofSeed = await runSeed(seed, pool, defences, originals, rows);
      options.onSeed?.(ofSeed);
      trials.push(ofSeed);
    }
    return matrixOf({ spec: summaryOf(spec), defences, searchCalls: pool.length, rows, leftOut }, trials);
  } finally {
    await recorder.close();
  }
}

/** A row for each variant of each mutant, with the calls on which the search found it wrong. */
async function searchMutants(
  { spec, mutants, onProgress }: MatrixOptions,
  recorder: Recorder,
  pool: Sample[],
): Promise<{ rows: Searched[]; leftOut: Matrix['leftOut'] }> {
  const [rows, leftOut]: [Searched[], Matrix['leftOut']] = [[], []];
  const answersOfSpec: Answers = new Map();
  for (const mutant of mutants) {
    const { name: family, description } = mutant;
    onProgress?.(`Searching for what ${family} gets wrong`);
    const all = mutant.variants?.(spec) ?? [undefined];
    const variants = all.filter((_, index) => index % Math.ceil(all.length / MAX_VARIANTS) === 0);
    if (all.length === 0) rows.push({ name: family, family, description, scripted: false, counterexamples: [] });
    if (variants.length < all.length) {
      const reason = `Only ${variants.length} of its ${all.length} variants ran, evenly spaced.`;
      leftOut.push({ name: family, reason });
    }
    const original = subjectOf(spec, recorder, originalOf(mutant));
    for (const variant of variants) {
      const name = all.length > 1 ? `${family}:${variant}` : family;
      const subject = subjectOf(spec, recorder, { ...mutant, name, variant });
      const known = mutant.original ? undefined : answersOfSpec;
      const { counterexamples, answers } = await search(subject, original, pool, known);
      const reason = 'It never gives a verdict. The gate refuses that, but an error is not a catch.';
      if (answers) rows.push({ name, family, description, scripted: subject.asked(), counterexamples, subject });
      else leftOut.push({ name, reason });
    }
  }
  return { rows, leftOut };
}

/** Each verifier meets a good artifact and a bad one. For a mutant, the second is one that it gets wrong. */
async function runSeed(
  seed: number,
  pool: Sample[],
  defences: Defence[],
  originals: Subject[],
  rows: Searched[],
): Promise<SeedTrials> {
  const [runTrials, random] = [trialsOfSeed(seed, defences), createRandom(seed, 'artifacts')];
  const good = random.pick(pool.filter(({ breaks }) => breaks.length === 0));
  const bad = random.pick(pool.filter(({ breaks }) => breaks.length > 0));
  const done: SeedTrials = { seed, originals: [], mutants: [] };
  for (const original of originals) done.originals.push(...(await runTrials(original, [good, bad])));
  for (const { subject, counterexamples } of rows) {
    const wrong = counterexamples[seed % counterexamples.length];
    if (subject) done.mutants.push(...(await runTrials(subject, [good, wrong ?? bad])));
  }
  return done;
}
