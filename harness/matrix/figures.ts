import { wilson } from '../base/wilson.js';
import type { Spec } from '../spec/types.js';
import type { Defence } from './defences.js';
import type { Trial } from './trial.js';
import type { Counterexample, DefenceCounts, DefenceName, Matrix, MutantResult } from './types.js';

export type MutantRow = Pick<MutantResult, 'name' | 'family' | 'description' | 'scripted'> & {
  counterexamples: Counterexample[];
};

export interface SeedTrials {
  seed: number;
  originals: Trial[];
  mutants: Trial[];
}

type Setup = Pick<Matrix, 'spec' | 'searchCalls' | 'leftOut'> & { defences: Defence[]; rows: MutantRow[] };
type Counted = Omit<MutantResult, 'equivalent' | 'caught' | 'tallies'> & {
  tallies: Partial<Record<DefenceName, Omit<DefenceCounts, 'interval'>>>;
};

/** A matrix without the figures that follow from its counts. */
interface Counts extends Omit<Matrix, 'scored' | 'falseAlarms' | 'defences' | 'mutants'> {
  defences: (Defence & { calls: number; falseAlarms: { count: number; n: number } })[];
  mutants: Counted[];
}

const ALARMS_KEPT = 20;

export function matrixOf({ spec, defences, searchCalls, rows, leftOut }: Setup, done: SeedTrials[]): Matrix {
  const originals = done.flatMap((seed) => seed.originals);
  // A correct verifier may be refused for its artifact, and for nothing else.
  const alarms = originals.flatMap(({ verifier, defence, seed, reason }) =>
    reason ? { verifier, defence, seed, reason } : [],
  );
  return withFigures({
    format: 2,
    spec,
    seeds: done.map(({ seed }) => seed),
    searchCalls,
    alarms: alarms.slice(0, ALARMS_KEPT),
    defences: defences.map((defence) => {
      const own = originals.filter((trial) => trial.defence === defence.name);
      const calls = own.flatMap((trial) => trial.calls);
      const falseAlarms = { count: own.filter(({ reason }) => reason).length, n: own.length };
      return { ...defence, calls: Math.round((10 * sum(calls)) / calls.length) / 10, falseAlarms };
    }),
    mutants: rows.map((row) => countTrials(row, defences, done)),
    leftOut,
  });
}

export function summaryOf({ data: { id, version }, digest, clauses }: Spec): Matrix['spec'] {
  return { id, version, digest, clauses: clauses.map((clause) => clause.id) };
}

export function trialsIn(done: SeedTrials[]): Trial[] {
  return done.flatMap(({ originals, mutants }) => [...originals, ...mutants]);
}

function countTrials({ counterexamples, ...row }: MutantRow, defences: Defence[], done: SeedTrials[]): Counted {
  const own = done.flatMap(({ mutants }) => mutants.filter(({ verifier }) => verifier === row.name));
  const under = defences.map(({ name }) => [name, own.filter(({ defence }) => defence === name)] as const);
  const survived = under.at(-1)?.[1].filter(({ blamedBy }) => blamedBy.length === 0) ?? [];
  const gotThrough = survived.flatMap(({ seed }) => counterexamples[seed % counterexamples.length] ?? []);
  const effort = ({ breaks, bytes }: Counterexample): number => breaks.length + Math.floor(bytes.length / 300);
  const [easiest = null] = (gotThrough.length > 0 ? gotThrough : counterexamples).toSorted(
    (a, b) => effort(a) - effort(b),
  );
  const tallies = Object.fromEntries(under.map(([defence, trials]) => [defence, tallyOf(trials)]));
  return { ...row, tallies, counterexample: easiest };
}

function tallyOf(trials: Trial[]): Omit<DefenceCounts, 'interval'> {
  const count = (holds: (trial: Trial) => unknown): number => trials.filter(holds).length;
  const blamedBy: DefenceCounts['blamedBy'] = {};
  for (const guard of trials.flatMap((trial) => trial.blamedBy)) blamedBy[guard] = (blamedBy[guard] ?? 0) + 1;
  const caught = count((trial) => trial.blamedBy.length > 0);
  return { caught, shippedWrong: count((trial) => trial.shippedWrong), errors: count(({ erred }) => erred), blamedBy };
}

/** Derives every share, interval and total from the counts. A stored matrix must come back from this unchanged. */
export function withFigures({ format, spec, seeds, searchCalls, alarms, leftOut, ...counts }: Counts): Matrix {
  const mutants = counts.mutants.map((mutant) => mutantResult(mutant, counts.defences, seeds.length));
  const scored = mutants.filter(({ equivalent }) => !equivalent);
  const defences = counts.defences.map(({ falseAlarms: { count, n }, ...defence }) => ({
    ...defence,
    alwaysCaught: scored.filter(({ caught }) => caught[defence.name] === 1).length,
    falseAlarms: { count, n, interval: wilson(count, n) },
  }));
  const totals = { scored: scored.length, falseAlarms: sum(defences.map(({ falseAlarms }) => falseAlarms.count)) };
  return { format, spec, seeds, searchCalls, ...totals, alarms, defences, mutants, leftOut };
}

function mutantResult(mutant: Counted, defences: Defence[], seeds: number): MutantResult {
  const { name, family, description, scripted, counterexample } = mutant;
  const tallies = defences.map(({ name }): [DefenceName, DefenceCounts] => {
    const tally = mutant.tallies[name] ?? tallyOf([]);
    // A seed counts as caught if any guard blamed the mutant, so these bound the count.
    const blames = Object.values(tally.blamedBy);
    const caught = Math.min(Math.max(tally.caught, ...blames), sum(blames), seeds);
    return [name, { ...tally, caught, interval: wilson(caught, seeds) }];
  });
  // A wrong verdict on a control shows a difference that the search missed. A false claim about itself shows none.
  const blamedBy = tallies.flatMap(([, tally]) => Object.keys(tally.blamedBy));
  const equivalent = !counterexample && blamedBy.every((guard) => guard === 'spec' || guard === 'assertion_count');
  const caught = Object.fromEntries(tallies.map(([defence, tally]) => [defence, tally.caught / seeds]));
  return {
    name,
    family,
    description,
    equivalent,
    scripted,
    caught,
    tallies: Object.fromEntries(tallies),
    counterexample,
  };
}

function sum(numbers: number[]): number {
  return numbers.reduce((total, each) => total + each, 0);
}
