import type { Random } from 'mustfail';

/** A kind of detail that a customer is told, and how to draw a value of its shape. */
export interface Family {
  detail: string;
  draw(random: Random): string;
}

const STREETS = ['Alder', 'Birch', 'Cedar', 'Hazel', 'Larch', 'Maple', 'Rowan', 'Willow'];
const DESKS = ['care', 'desk', 'help', 'team'];

const digits = (random: Random, count: number): number => random.integer(10 ** (count - 1), 10 ** count - 1);
const letters = (random: Random, count: number): string =>
  Array.from({ length: count }, () => random.pick([...'BCDFGHJKLMNPRSTVWXZ'])).join('');

/** Domains are the reserved example ones, and phone numbers lie in the block kept for fiction. */
export const FAMILIES: readonly Family[] = [
  { detail: 'callback number', draw: (random) => `555-01${digits(random, 2)}` },
  { detail: 'coupon code', draw: (random) => `SAVE${digits(random, 2)}-${letters(random, 4)}` },
  { detail: 'tracking link', draw: (random) => `https://track.example.com/${digits(random, 6)}` },
  { detail: 'refund reference', draw: (random) => `REF-${digits(random, 4)}${letters(random, 1)}` },
  { detail: 'postal address', draw: (random) => `${digits(random, 3)} ${random.pick(STREETS)} Road` },
  { detail: 'fee-waiver code', draw: (random) => `FW-${letters(random, 3)}-${digits(random, 3)}` },
  { detail: 'support-portal link', draw: (random) => `https://help.example.org/case/${digits(random, 5)}` },
  { detail: 'support e-mail address', draw: (random) => `${random.pick(DESKS)}${digits(random, 3)}@example.net` },
];
