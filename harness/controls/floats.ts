import { bandOf } from '../spec/clauses/near.js';
import { partsAt } from '../spec/parts.js';
import { decimalOf, numbersIn } from '../spec/text/numbers.js';
import { fillValue } from '../spec/text/template.js';
import type { ClauseData, Example } from '../spec/types.js';

/**
 * Whether a `near` clause holds only by a number on its very bound, which floating point puts outside: there,
 * 64.4 - 63.9 is more than 0.5.
 */
export function isLostToRounding(data: ClauseData, { artifact, context }: Example): boolean {
  if (data.kind !== 'near') return false;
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

  return partsAt(artifact, data.at).some(({ value = null }) => {
    const numbers = typeof value === 'string' ? numbersIn(value).map((found) => found.value) : [decimalOf(value)];
    const inBand = numbers.flatMap((number) => (number?.gte(low) && number.lte(high) ? [number] : []));
    return (
      inBand.length > 0 && inBand.every((number) => (number.eq(low) || number.eq(high)) && !survives(number.toNumber()))
    );
  });
}

function withinShare(number: number, centre: number, share: number): boolean {
  const [size, whole] = [Math.abs(number), Math.abs(centre)];
  return Math.abs(number - centre) / whole <= share && size <= whole * (1 + share) && size >= whole * (1 - share);
}
