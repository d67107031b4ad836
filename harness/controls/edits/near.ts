import Big from 'big.js';
import type { Json } from '../../base/json.js';
import { placesOf, spell } from '../../base/numeral.js';
import { bandOf, isLostToRounding } from '../../spec/text/band.js';
import { inNotationOf } from '../../spec/text/notation.js';
import { type FoundNumber, numbersIn, readingsOfNumbers } from '../../spec/text/numbers.js';
import { insertions } from './text.js';
import type { Edit, Editor, SiteOf } from './types.js';

/** The site's number as it is written, and a way to put another in its place. In a text that is each one in the band. */
function writerOf(site: SiteOf<'near'>): { places: number; write(number: Big | string): Json } {
  const { value } = site;
  if (typeof value !== 'string') {
    const places = typeof value === 'number' ? placesOf(new Big(value)) : 0;
    return { places, write: (number) => (typeof number === 'string' ? number : number.toNumber()) };
  }
  const found = satisfying(site, value);
  const places = Math.max(0, ...found.map(placesWritten));
  return { places, write: (number) => found.reduceRight((text, old) => rewrite(text, old, number), value) };
}

/** The numbers in the band, under the first reading of the text that has any. */
function satisfying(site: SiteOf<'near'>, text: string): FoundNumber[] {
  const readings = readingsOfNumbers(text).map((found) => found.filter(({ plain }) => site.holds(plain)));
  return readings.find((found) => found.length > 0) ?? [];
}

function placesWritten({ plain }: FoundNumber): number {
  return /\.(\d+)/.exec(plain)?.[1]?.length ?? 0;
}

function rewrite(text: string, old: FoundNumber, number: Big | string): string {
  const written = typeof number === 'string' ? number : spell(number, placesWritten(old), old.plain.includes(','));
  const currency = /\p{Sc}/u.exec(old.text)?.[0] ?? '';
  return (
    text.slice(0, old.index) +
    inNotationOf(written, old).replace(/^-?/, (sign) => sign + currency) +
    text.slice(old.index + old.text.length)
  );
}

export const near: Editor<'near'> = {
  requiresText: true,

  *breaks(site) {
    const { low, high, target } = bandOf(site.data, site.context);
    const { places, write } = writerOf(site);
    for (const scale of [1, 1, 0.1, 0.01]) {
      const gap = high
        .minus(low)
        .plus(target.abs().div(10))
        .plus(2)
        .times(scale * (1 + site.random.next()));
      const edits: Edit[] = [
        { label: 'too-high', value: write(high.plus(gap).round(places, Big.roundUp)) },
        { label: 'too-low', value: write(low.minus(gap).round(places, Big.roundDown)) },
      ];
      // A sign is an edge of its own, which a probe tests.
      yield* low.gte(0) && low.lt(gap) ? edits.slice(0, 1) : site.random.shuffle(edits);
    }
  },

  *probes(site) {
    const { low, high, target } = bandOf(site.data, site.context);
    const { places, write } = writerOf(site);
    const finest = Math.max(places, placesOf(low), placesOf(high));
    const step = new Big(`1e-${finest}`);
    yield { label: 'past-max', value: write(high.plus(step)) };
    yield { label: 'past-min', value: write(low.minus(step)) };
    // A verifier may fairly read an amount in a text to two decimals and no further.
    if (typeof site.value !== 'string' || finest < 2) {
      for (const number of [high.plus(step.div(10)), low.minus(step.div(10))].slice(0, site.depth === 'gate' ? 1 : 2)) {
        yield { label: 'fraction-off', value: write(number) };
      }
    }
    const atBound = (label: Edit['label'], bound: Big, inward: Big): Edit => {
      // A probe on a bound that floating point misses could only warn, so a gate takes the value one step inside.
      const lost = site.depth === 'gate' && isLostToRounding(site.data, write(bound), site.context);
      const edge = lost ? bound.plus(inward) : bound;
      return {
        label: lost ? 'inside-bound' : label,
        value: write(edge),
        expect: 'pass',
        neighbour: write(edge.plus(inward)),
      };
    };
    if (high.gt(low)) yield* [atBound('at-max', high, step.neg()), atBound('at-min', low, step)];
    yield { label: 'sign-flipped', value: write(target.neg()) };
    if (site.depth === 'audit') {
      yield { label: 'zero', value: write(new Big(0)) };
      if (typeof site.value === 'string') {
        yield { label: 'added-after', value: write(target.times(10)) };
        yield { label: 'added-before', value: write(new Big(target.toFixed().replace(/\d/, '1$&'))) };
      }
    }
    yield { label: 'not-a-number', value: write(site.random.pick(['n/a', 'unknown', 'NaN'])), malformed: true };
    if (site.depth === 'gate' || typeof site.value !== 'string') return;
    for (const word of ['NaN', 'Infinity']) yield { label: 'not-a-number', value: write(word), malformed: true };
  },

  *respelt(site) {
    const { value } = site;
    if (typeof value !== 'string') return;
    const found = satisfying(site, value);
    const written = (label: Edit['label'], spelling: (old: FoundNumber) => string): Edit => ({
      label,
      value: found.reduceRight((text, old) => rewrite(text, old, spelling(old)), value),
      expect: 'pass',
    });
    yield written('number-regrouped', (old) => spell(old.value, placesWritten(old), !old.plain.includes(',')));
    yield written('trailing-zero', (old) => spell(old.value, placesWritten(old) + 1, old.plain.includes(',')));
  },

  *mends({ data, context, value }) {
    const { target } = bandOf(data, context);
    if (typeof value !== 'string') return yield target.toNumber();
    const distance = (number: Big): Big => number.minus(target).abs();
    const closest = numbersIn(value).sort((a, b) => distance(a.value).cmp(distance(b.value)));
    yield* closest.slice(0, 3).map((old) => rewrite(value, old, target));
    // Whoever reads this text's decimal commas would take a point for a mark between thousands.
    if (closest.some(({ text, plain }) => text[plain.indexOf('.')] === ',')) return;
    yield* insertions(value, target.toFixed());
  },
};
