import type { Claim, ClaimContext } from './types.js';
import { DEFAULT_LIMITS } from './units.js';

const names = { entity: 'Larchfield', metric: 'revenue', period: 'Q2 2023', unit: 'usd' };
const row = { ...names, value: 840_000, passWithin: 0, reviewWithin: 0, ...DEFAULT_LIMITS.usd };

export const context: ClaimContext = { references: [row] };
export const conflicting: ClaimContext = { references: [row, { ...row, value: 910_000 }] };

/** A claim that is faithfully extracted, and so good or bad by its value alone. */
export function claiming(value: number): Claim {
  const sentence = `Larchfield had revenue of $${value.toLocaleString('en-US')} in Q2 2023.`;
  return { sentence, error: null, ...names, claimed_value: value };
}

export const good: Claim = claiming(row.value);
export const atLimit: Claim = claiming(row.value + row.passWithin);
export const pastLimit: Claim[] = [1, -1].map((side) => claiming(row.value + side * (row.passWithin + 1)));
