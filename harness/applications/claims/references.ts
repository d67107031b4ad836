import Big from 'big.js';
import { MustfailError } from '../../base/error.js';
import { finderIn } from './sentence.js';
import type { Claim, ClaimContext, ClaimLimits, ClaimsOptions, Reference } from './types.js';
import { defaultLimits, folded, unitOf } from './units.js';

export const NAMES = ['metric', 'entity', 'period', 'unit'] as const;

type Row = Required<Reference>;

const EXACT: ClaimLimits = { passWithin: 0, reviewWithin: 0 };

export function isName(value: unknown): value is string {
  return typeof value === 'string' && value.trim() !== '';
}

/** The rows with their limits filled in: their own, else the caller's for their unit, else the defaults. */
export function resolveReferences(references: readonly Reference[], limits: ClaimsOptions['limits'] = {}): Row[] {
  const ofUnit = new Map(Object.entries(limits).map(([unit, own]) => [unitOf(unit), own]));
  for (const [unit, own] of Object.entries(limits)) limitsOver(undefined, own, `limits.${unit}`);
  return references.map((row, index) => {
    const place = `references[${index}]`;
    const missing = NAMES.find((name) => !isName(row?.[name]));
    if (missing) throw new MustfailError('input', `${place}: "${missing}" must be text that is not empty.`);
    if (!Number.isFinite(row.value)) throw new MustfailError('input', `${place}: "value" must be a number.`);
    const { entity, metric, period, value, unit } = row;
    const inherited = limitsOver(defaultLimits(unit, value), ofUnit.get(unitOf(unit)) ?? {}, place);
    return { entity, metric, period, value, unit, ...limitsOver(inherited, row, place) };
  });
}

/** A limit that is given alone pushes the inherited one along, so that passing never reaches past reviewing. */
export function limitsOver(inherited: ClaimLimits | undefined, own: Partial<ClaimLimits>, place: string): ClaimLimits {
  const base = inherited ?? EXACT;
  const passWithin = own.passWithin ?? Math.min(base.passWithin, own.reviewWithin ?? Infinity);
  const reviewWithin = own.reviewWithin ?? Math.max(base.reviewWithin, passWithin);
  if ([passWithin, reviewWithin].every(Number.isFinite) && passWithin >= 0 && reviewWithin >= passWithin) {
    return { passWithin, reviewWithin };
  }
  throw new MustfailError('input', `${place}: Give limits from 0 up, and no less for review than for a pass.`);
}

/** It depends on the sentence alone, so the model has no say in what a receipt is bound to. */
export function contextOf(sentence: string, rows: readonly Row[]): ClaimContext {
  const names = finderIn(sentence);
  return { references: rows.filter(({ entity, period }) => names(entity) && names(period)) };
}

/** The rows that have all four of a claim's names. */
export function rowsFor(claim: Claim, { references }: ClaimContext): Row[] {
  const same = (name: (typeof NAMES)[number], row: Row): boolean => {
    const level = name === 'unit' ? unitOf : folded;
    return isName(claim[name]) && level(claim[name]) === level(row[name]);
  };
  return references.filter((row) => NAMES.every((name) => same(name, row)));
}

/** The one row that a claim is compared with. A row that is merely repeated is no conflict. */
export function trustedRow(claim: Claim, context: ClaimContext): Row | undefined {
  const rows = rowsFor(claim, context);
  const distinct = new Set(rows.map(({ value, passWithin, reviewWithin }) => `${value} ${passWithin} ${reviewWithin}`));
  return distinct.size === 1 ? rows[0] : undefined;
}

/** In decimals: as binary fractions, 64.4 and 63.9 are more than 0.5 apart. */
export function driftOf(claimed: number, { value }: Row): Big {
  return new Big(claimed).minus(value).abs();
}
