import { counted } from '../../base/printable.js';
import type { Interval } from '../../base/wilson.js';
import type { Counterexample, Matrix, MutantResult } from '../types.js';
import { CROSS_CHECK_CAVEAT, whyUnsure } from './cheapest.js';

/** One line of a table: a mutant, or the variants of one that fared alike. */
interface MutantLine {
  label: string;
  /** The share caught under each defence, in the matrix's order. */
  shares: number[];
}

/** The mutants that are not equivalent, those that the cheaper defences catch first. */
export function linesOf({ mutants, defences }: Matrix): MutantLine[] {
  const scored = mutants.filter(({ equivalent }) => !equivalent);
  const sharesOf = ({ caught }: MutantResult): number[] => defences.map(({ name }) => caught[name] ?? 0);
  const lines = [...new Set(scored.map(({ family }) => family))].flatMap((family) => {
    const variants = scored.filter((mutant) => mutant.family === family);
    const sums = defences.map((_, at) => variants.reduce((sum, variant) => sum + (sharesOf(variant)[at] ?? 0), 0));
    // Variants are pooled only while that hides no survivor of the strongest defence.
    if (variants.length > 1 && variants.every((variant) => sharesOf(variant).at(-1) === 1)) {
      return [{ label: `${family} ×${variants.length}`, shares: sums.map((sum) => sum / variants.length) }];
    }
    return variants.map((variant) => ({ label: variant.name, shares: sharesOf(variant) }));
  });
  const sure = ({ shares }: MutantLine): number => shares.filter((share) => share === 1).length;
  const total = ({ shares }: MutantLine): number => shares.reduce((sum, share) => sum + share, 0);
  return lines.sort((a, b) => sure(b) - sure(a) || total(b) - total(a));
}

/** Rounding never turns "nearly always" into 100% or "now and then" into 0%. */
export function percent(share: number): string {
  return `${share === 0 || share === 1 ? share * 100 : Math.min(99, Math.max(1, Math.round(share * 100)))}%`;
}

export function shareText(share: number): string {
  return share === 1 ? '✓' : share === 0 ? '·' : percent(share);
}

/** The rows under the mutants, each a label and then a text for each defence. */
export function totalsOf({ defences, scored }: Matrix): string[][] {
  return [
    [`Always caught, of ${scored}`, ...defences.map(({ alwaysCaught }) => String(alwaysCaught))],
    ['Verifier calls', ...defences.map(({ calls }) => String(Math.round(calls)))],
    ['False alarms', ...defences.map(({ falseAlarms }) => String(falseAlarms.count))],
  ];
}

export const LEGEND = '✓ caught on every seed, · never, % the share of trials; ×N pools N variants.';

export function headline({ spec, scored, defences, seeds }: Matrix): string {
  const size = [counted(scored, 'mutant'), counted(defences.length, 'defence'), counted(seeds.length, 'seed')];
  return `Kill matrix of ${spec.id}: ${size.join(' × ')}`;
}

function between({ low, high }: Interval): string {
  return `95% interval ${percent(low)} to ${percent(high)}`;
}

export interface Survivor {
  mutant: MutantResult;
  sentence: string;
}

/** The mutants that got past the strongest defence on some seed. */
export function survivorsOf(matrix: Matrix, { explained = true } = {}): Survivor[] {
  const { mutants, defences, seeds } = matrix;
  const name = defences.at(-1)?.name ?? 'all';
  return mutants.flatMap((mutant) => {
    const tally = mutant.tallies[name];
    if (mutant.equivalent || !tally || tally.caught === seeds.length) return [];
    const rate = `Caught by "${name}" on ${tally.caught} of ${counted(seeds.length, 'seed')} (${between(tally.interval)}).`;
    const wrong = mutant.counterexample ? ` ${whatItDoes(mutant.counterexample)}` : '';
    const why = explained ? whyUnsure(mutant, matrix) : undefined;
    return [{ mutant, sentence: `${mutant.description} ${rate}${why ? ` ${why}` : ''}${wrong}` }];
  });
}

function whatItDoes({ bytes, verdict, expected, breaks, after, fault }: Counterexample): string {
  const noun = bytes.trim() === '' ? 'blank artifact' : 'artifact';
  const artifact = breaks.length > 0 ? `this ${noun}, which breaks ${breaks.join(', ')}` : `this good ${noun}`;
  const when = [
    ...(after > 0 ? [` after ${counted(after, 'call')}`] : []),
    ...(fault ? [` during an injected ${fault}`] : []),
  ];
  return `It ${verdict === expected ? 'gives the right verdict with a wrong witness' : `answers ${verdict}`}${when.join(' and')} on ${artifact}:`;
}

export function notesOf(matrix: Matrix): string[] {
  const { mutants, defences, alarms, falseAlarms, leftOut, searchCalls } = matrix;
  const equivalent = mutants.filter((mutant) => mutant.equivalent).map(({ name }) => name);
  const trials = defences.reduce((sum, defence) => sum + defence.falseAlarms.n, 0);
  return [
    `The unmutated verifiers raised ${counted(falseAlarms, 'false alarm')} in ${counted(trials, 'trial')}.`,
    ...alarms
      .slice(0, 5)
      .map(({ verifier, defence, seed, reason }) => `False alarm (${verifier}, ${defence}, seed ${seed}): ${reason}`),
    ...(equivalent.length > 0
      ? [
          `Equivalent on this spec, with nowhere to bite or no difference in ${counted(searchCalls, 'call')}, and not scored: ${equivalent.join(', ')}.`,
        ]
      : []),
    ...(defences.some(({ name }) => name === 'cross-check') ? [CROSS_CHECK_CAVEAT] : []),
    ...leftOut.map(({ name, reason }) => `Left out: ${name}. ${reason}`),
    ...(mutants.some(({ scripted }) => scripted)
      ? ['The judges call the scripted model, which is not a language model.']
      : []),
  ];
}
