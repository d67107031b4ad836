import type Big from 'big.js';
import { MustfailError } from '../../base/error.js';
import { jsonText } from '../../base/exact-json.js';
import type { Json, JsonObject } from '../../base/json.js';
import { decimalOf, distanceOf, readingsOfNumbers } from './numbers.js';
import { fillValue } from './template.js';

interface Near {
  id: string;
  value: number | string;
  within: number | string;
}

/** The numbers that a `near` clause allows under a context, both ends included. */
export function bandOf(data: Near, context: JsonObject): { target: Big; low: Big; high: Big } {
  const [value, within] = [fillValue(data.value, context), fillValue(data.within, context)];
  const refuse = (problem: string): never => {
    throw new MustfailError('input', `Clause "${data.id}": ${problem}.`);
  };
  const target = decimalOf(value) ?? refuse(`"value" must be a number, but is ${jsonText(value)}`);
  const distance =
    distanceOf(within, target) ?? refuse(`"within" must be a distance such as 0.5 or "2%", but is ${jsonText(within)}`);
  return { target, low: target.minus(distance), high: target.plus(distance) };
}

/** The numbers that satisfy the clause under each reading of the part. Any number in a text may. */
export function numbersInBand(data: Near, part: Json, context: JsonObject): Big[][] {
  const { low, high } = bandOf(data, context);
  const readings =
    typeof part === 'string'
      ? readingsOfNumbers(part).map((all) => all.map(({ value }) => value))
      : [[decimalOf(part)]];
  return readings.map((numbers) => numbers.flatMap((number) => (number?.gte(low) && number.lte(high) ? [number] : [])));
}

/**
 * Whether the clause holds only by a number on its very bound, which floating point puts outside: there, 64.4 - 63.9
 * is more than 0.5.
 */
export function isLostToRounding(data: Near, part: Json, context: JsonObject): boolean {
  const { low, high, target } = bandOf(data, context);
  const within = String(fillValue(data.within, context)).trim();
  const share = within.endsWith('%') ? decimalOf(within.slice(0, -1))?.div(100).toNumber() : undefined;
  const centre = target.toNumber();
  const distance = share === undefined ? high.minus(target).toNumber() : Math.abs(centre) * share;
  const survives = (number: number): boolean =>
    Math.abs(number - centre) <= distance &&
    number >= centre - distance &&
    number <= centre + distance &&
    (share === undefined || centre === 0 || withinShare(number, centre, share));
  const inBand = numbersInBand(data, part, context).flat();
  const isLost = (number: Big): boolean => (number.eq(low) || number.eq(high)) && !survives(number.toNumber());
  return inBand.length > 0 && inBand.every(isLost);
}

function withinShare(number: number, centre: number, share: number): boolean {
  const [size, whole] = [Math.abs(number), Math.abs(centre)];
  return Math.abs(number - centre) / whole <= share && size <= whole * (1 + share) && size >= whole * (1 - share);
}
