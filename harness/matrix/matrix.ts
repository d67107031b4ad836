import { startRecorder } from '../../recorder/recorder.js';
import { createRandom } from '../base/random.js';
import { fixedControl } from '../controls/fixed.js';
import type { Mutant } from '../grid/mutant.js';
import type { Spec } from '../spec/types.js';
import { alarmsOf, type BaselineTrial, defenceResult } from './baseline.js';
import { DEFENCE_NAMES, type Defence, defencesOf } from './defences.js';
import { count, type Row, resultOf, rowsOf } from './rows.js';
import { poolOf, type Sample } from './search/pool.js';
import type { Answers } from './search/search.js';
import { type Bench, evaluation, originalOf, type Source, type Subject, subjectOf } from './subjects.js';
import { roundOf, runTrial } from './trial.js';
import type { DefenceName, Matrix } from './types.js';

export interface MatrixOptions {
  spec: Spec;
  mutants: readonly Mutant[];
  seeds: readonly number[];
  defences?: readonly DefenceName[];
  /** One more unmutated verifier that must raise no false alarm, such as a task's own. */
  real?: Source;
  onProgress?(line: string): void;
}

const ALARMS_KEPT = 20;

/** Runs mutants × defences × seeds through the gate. */
export async function runMatrix(options: MatrixOptions): Promise<Matrix> {
  const recorder = await startRecorder();
  try {
    return await measure({ spec: options.spec, recorder }, options);
  } finally {
    await recorder.close();
  }
}

async function measure(bench: Bench, options: MatrixOptions): Promise<Matrix> {
  const { spec, mutants, seeds, onProgress } = options;
  // A spec that nothing breaks is refused here, before any time is spent on it.
  const { bytes, context, breaks } = fixedControl(spec);
  const pool = [...poolOf(spec), { bytes, context, breaks }];
  const defences = defencesOf(spec, options.defences ?? DEFENCE_NAMES);
  const [rows, leftOut]: [Row[], Matrix['leftOut']] = [[], []];
  const ofSpec: Answers = new Map();
  for (const mutant of mutants) {
    onProgress?.(`Searching for what ${mutant.name} gets wrong`);
    const found = await rowsOf(bench, mutant, pool, ofSpec);
    rows.push(...found.rows);
    leftOut.push(...found.leftOut);
  }
  const originals = originalsOf(options).map((source) => subjectOf(bench, source));
  const baseline: BaselineTrial[] = [];
  for (const [index, seed] of seeds.entries()) {
    onProgress?.(`Seed ${index + 1} of ${seeds.length}`);
    baseline.push(...(await runSeed(seed, { pool, defences, originals, rows })));
  }

  const results = rows.map((row) => resultOf(row, defences, seeds.length));
  const scored = results.filter(({ equivalent }) => !equivalent);
  const alarms = alarmsOf(baseline);
  return {
    format: 1,
    spec: {
      id: spec.data.id,
      version: spec.data.version,
      digest: spec.digest,
      clauses: spec.clauses.map(({ id }) => id),
    },
    seeds: [...seeds],
    searchCalls: pool.length,
    scored: scored.length,
    falseAlarms: alarms.length,
    alarms: alarms.slice(0, ALARMS_KEPT),
    defences: defences.map((defence) => defenceResult(defence, baseline, scored)),
    mutants: results,
    leftOut,
  };
}

function originalsOf({ real, mutants }: MatrixOptions): Source[] {
  const sources = [{ name: 'real', create: evaluation }, ...(real ? [real] : []), ...mutants.map(originalOf)];
  return sources.filter(({ create }, index) => sources.findIndex((other) => other.create === create) === index);
}

interface Table {
  pool: Sample[];
  defences: Defence[];
  originals: Subject[];
  rows: Row[];
}

/** The unmutated verifiers first, whose trials it returns; then each mutant, on a good artifact and one it gets wrong. */
async function runSeed(seed: number, { pool, defences, originals, rows }: Table): Promise<BaselineTrial[]> {
  const [round, random] = [roundOf(seed), createRandom(seed, 'artifacts')];
  const good = random.pick(pool.filter(({ breaks }) => breaks.length === 0));
  const bad = random.pick(pool.filter(({ breaks }) => breaks.length > 0));
  const baseline: BaselineTrial[] = [];
  for (const original of originals) {
    for (const defence of defences) {
      const trial = await runTrial(original, defence, [good, bad], round);
      baseline.push({ verifier: original.name, defence: defence.name, seed, trial });
    }
  }
  for (const row of rows) {
    if (!row.subject) continue;
    const wrong = row.counterexamples[seed % row.counterexamples.length];
    for (const defence of defences) {
      const trial = await runTrial(row.subject, defence, [good, wrong ?? bad], round);
      count(row, defence.name, trial);
      if (wrong && defence === defences.at(-1) && trial.blame.size === 0) row.survivedWith.add(wrong);
    }
  }
  return baseline;
}
