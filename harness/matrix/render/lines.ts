import type { Matrix, MutantResult } from '../types.js';

/** One line of a table: a mutant, or the variants of one that fared alike. */
export interface Line {
  label: string;
  /** The share caught under each defence, in the matrix's order. */
  shares: number[];
}

/** The mutants that are not equivalent, those that the cheaper defences catch first. */
export function linesOf({ mutants, defences }: Matrix): Line[] {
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
  const sure = ({ shares }: Line): number => shares.filter((share) => share === 1).length;
  const total = ({ shares }: Line): number => shares.reduce((sum, share) => sum + share, 0);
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
