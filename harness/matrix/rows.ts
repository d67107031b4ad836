import { wilson } from '../base/wilson.js';
import type { Mutant } from '../grid/mutant.js';
import type { Defence } from './defences.js';
import type { Sample } from './search/pool.js';
import { type Answers, search } from './search/search.js';
import { type Bench, originalOf, type Subject, subjectOf } from './subjects.js';
import type { Trial } from './trial.js';
import type { ByDefence, Counterexample, DefenceName, Matrix, MutantResult, Tally } from './types.js';

/** A schema can have hundreds of keywords, and the audit is the tool for those. */
const MAX_VARIANTS = 24;

/** One mutant while it is being measured. */
export interface Row {
  name: string;
  mutant: Mutant;
  /** None where the spec gives the mutant nowhere to bite. */
  subject?: Subject;
  counterexamples: Counterexample[];
  counts: ByDefence<Omit<Tally, 'interval'>>;
  /** The artifacts of the seeds on which it survived the last defence. */
  survivedWith: Set<Counterexample>;
}

/** A row for each variant of a mutant, each with the calls on which the search found it wrong. */
export async function rowsOf(
  bench: Bench,
  mutant: Mutant,
  pool: Sample[],
  ofSpec: Answers,
): Promise<{ rows: Row[]; leftOut: Matrix['leftOut'] }> {
  const all = mutant.variants?.(bench.spec) ?? [undefined];
  if (all.length === 0)
    return {
      rows: [{ name: mutant.name, mutant, counterexamples: [], counts: {}, survivedWith: new Set() }],
      leftOut: [],
    };
  const variants = all.filter((_, index) => index % Math.ceil(all.length / MAX_VARIANTS) === 0);
  const original = subjectOf(bench, originalOf(mutant));
  const [rows, leftOut]: [Row[], Matrix['leftOut']] = [[], []];
  if (variants.length < all.length) {
    leftOut.push({
      name: mutant.name,
      reason: `Only ${variants.length} of its ${all.length} variants ran, evenly spaced.`,
    });
  }
  for (const variant of variants) {
    const name = all.length > 1 ? `${mutant.name}:${variant}` : mutant.name;
    const subject = subjectOf(bench, { ...mutant, name, variant });
    const { counterexamples, answers } = await search(subject, original, pool, mutant.original ? undefined : ofSpec);
    if (answers) rows.push({ name, mutant, subject, counterexamples, counts: {}, survivedWith: new Set() });
    else
      leftOut.push({ name, reason: 'It never gives a verdict. The gate refuses that, but an error is not a catch.' });
  }
  return { rows, leftOut };
}

export function count(row: Row, defence: DefenceName, { blame, error, shippedWrong }: Trial): void {
  const counts = row.counts[defence] ?? none();
  counts.caught += Number(blame.size > 0);
  counts.shippedWrong += Number(shippedWrong);
  counts.errors += Number(error !== null);
  for (const guard of blame.keys()) counts.blamedBy[guard] = (counts.blamedBy[guard] ?? 0) + 1;
  row.counts[defence] = counts;
}

function none(): Omit<Tally, 'interval'> {
  return { caught: 0, shippedWrong: 0, errors: 0, blamedBy: {} };
}

export function resultOf(row: Row, defences: Defence[], seeds: number): MutantResult {
  const tallies = defences.map(({ name }): [DefenceName, Tally] => {
    const counts = row.counts[name] ?? none();
    return [name, { ...counts, interval: wilson(counts.caught, seeds) }];
  });
  // A wrong verdict on a control is a difference too, though the search missed it. A wrong claim about itself is not.
  const wrongOnControl = tallies.some(([, { blamedBy }]) =>
    Object.keys(blamedBy).some((guard) => guard !== 'spec' && guard !== 'assertion_count'),
  );
  return {
    name: row.name,
    family: row.mutant.name,
    description: row.mutant.description,
    equivalent: row.counterexamples.length === 0 && !wrongOnControl,
    scripted: row.subject?.asked() ?? false,
    caught: Object.fromEntries(tallies.map(([name, { caught }]) => [name, caught / seeds])),
    tallies: Object.fromEntries(tallies),
    counterexample: plainest(row.survivedWith.size > 0 ? [...row.survivedWith] : row.counterexamples),
  };
}

/** The one that is easiest to read: it breaks the fewest clauses, and is not long. */
function plainest(counterexamples: Counterexample[]): Counterexample | null {
  const effort = ({ breaks, bytes }: Counterexample): number => breaks.length + Math.floor(bytes.length / 300);
  return counterexamples.toSorted((a, b) => effort(a) - effort(b))[0] ?? null;
}
