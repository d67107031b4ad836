import Big from 'big.js';
import { type Limit, sized } from '../limits.js';
import { numbersNear } from '../synthesis/numbers.js';
import type { Breach, Target } from './breaker.js';

/** First the nearest value past the limit that the other keywords allow, then one well past it. */
export function* breakLimit(target: Target, { outward, size }: Limit): Generator<Breach> {
  const { argument, others, random, firstOf, search } = target;
  const limit = Number(argument);
  const past = outward > 0 ? 'past-max' : 'past-min';
  if (!size) {
    const far = limit + outward * (Math.abs(limit) + random.integer(10, 999));
    yield [past, firstOf(numbersNear(limit, others))];
    const distant = Number.isFinite(far) ? firstOf(numbersNear(far, others)) : undefined;
    yield [outward > 0 ? 'too-high' : 'too-low', distant ?? search({ also: { type: 'number' } })];
    return;
  }
  const nearest = search({ also: sized(size, limit + outward) });
  yield [past, nearest];
  if (outward < 0 && limit > 1) yield ['empty', search({ also: sized(size, 0) })];
  if (nearest !== undefined) return;
  const beyond = { type: size.type, [`${outward > 0 ? 'min' : 'max'}${size.noun}`]: limit + outward };
  yield [outward > 0 ? 'too-long' : 'too-short', search({ also: beyond })];
}

export function* breakMultiple({ argument, value, others, firstOf, search }: Target): Generator<Breach> {
  const from = typeof value === 'number' ? value : 0;
  const halves = [0.5, -0.5].map((share) => Big(Number(argument)).times(share).plus(from).toNumber());
  const whole = numbersNear(from, others).filter(Number.isInteger);
  yield ['edited', firstOf([...halves, ...whole]) ?? search({ also: { type: 'number' } })];
  yield ['fraction-off', firstOf([Big(Number(argument)).div(100).plus(from).toNumber()])];
}
