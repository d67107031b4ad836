import Big from 'big.js';
import type { Assertion } from '../../../spec/schema/assertions.js';
import { kindOf } from '../../../spec/schema/values.js';
import type { Attempt } from './demands.js';
import { argumentsOf } from './demands.js';

const BOUNDS = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'];
const STEPS = [1e-6, 1e-3, 0.5, 1];
const MULTIPLES = [...Array(25).keys()].map((index) => index - 12);

/** The numbers around `centre` that the assertions allow, nearest first, in steps no finer than a millionth. */
export function numbersNear(centre: number, assertions: readonly Assertion[]): number[] {
  const units = argumentsOf(assertions, 'multipleOf').map(Number);
  const product = units.reduce((all, unit) => all.times(unit), Big(1));
  // Past 2^53 the next number is further off than 1.
  const coarse = Math.abs(centre) > Number.MAX_SAFE_INTEGER ? [Math.abs(centre) * 2 ** -50] : [];
  const multiples = [Big(1), product, ...units.map((unit) => Big(unit))].flatMap((unit) => {
    const nearest = Big(centre).div(unit).round();
    return MULTIPLES.map((count) => nearest.plus(count).times(unit));
  });
  const stepped = [...STEPS, ...coarse].flatMap((step) =>
    [-2, -1, 0, 1, 2].map((count) => Big(step).times(count).plus(centre)),
  );
  return [...new Set([...multiples, ...stepped].map((number) => number.toNumber()))]
    .filter((number) => Number.isFinite(number) && assertions.every(({ holds }) => holds(number)))
    .sort((a, b) => Math.abs(a - centre) - Math.abs(b - centre));
}

export function makeNumber(
  { assertions, avoid, random, round }: Attempt,
  kind: 'integer' | 'fraction',
): number | undefined {
  const limits = argumentsOf([...assertions, ...avoid.flatMap((node) => node.assertions)], ...BOUNDS).map(Number);
  const plain = random.integer(2, 10 ** Math.min(2 + round, 6)) + (kind === 'fraction' ? 0.5 : 0);
  const between = Math.min(...limits) + random.next() * (Math.max(...limits) - Math.min(...limits));
  const centres = [
    plain,
    ...(Number.isFinite(between) ? [Number(between.toPrecision(3))] : []),
    ...random.shuffle(limits),
  ];
  for (const centre of round % 2 === 0 ? centres : random.shuffle(centres)) {
    const near = numbersNear(centre, assertions);
    const ofKind = near.filter((number) => kindOf(number) === kind);
    const choices = ofKind.length > 0 ? ofKind : near;
    if (choices.length > 0) return round === 0 ? choices[0] : random.pick(choices);
  }
  return undefined;
}
