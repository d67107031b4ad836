import type Big from 'big.js';
import { MustfailError } from '../../base/error.js';
import { decimalOf, distanceOf, numbersIn } from '../text/numbers.js';
import { fillValue } from '../text/template.js';
import type { Context } from '../types.js';
import type { DataOf, Test } from './kind.js';

export interface Band {
  target: Big;
  low: Big;
  high: Big;
}

/** A text holds if any number in it is within the band. */
export function near(data: DataOf<'near'>): Test {
  return (part, context) => {
    const { low, high } = bandOf(data, context);
    const numbers = typeof part === 'string' ? numbersIn(part).map(({ value }) => value) : [decimalOf(part)];
    return numbers.some((number) => number?.gte(low) && number.lte(high));
  };
}

/** The numbers that a `near` clause allows under a context, both ends included. */
export function bandOf(data: DataOf<'near'>, context: Context): Band {
  const [value, within] = [fillValue(data.value, context), fillValue(data.within, context)];
  const refuse = (problem: string): never => {
    throw new MustfailError('input', `Clause "${data.id}": ${problem}.`);
  };
  const target = decimalOf(value) ?? refuse(`"value" must be a number, but is ${JSON.stringify(value)}`);
  const distance =
    distanceOf(within, target) ??
    refuse(`"within" must be a distance such as 0.5 or "2%", but is ${JSON.stringify(within)}`);
  return { target, low: target.minus(distance), high: target.plus(distance) };
}
