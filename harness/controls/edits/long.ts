import { SlowPatternError } from '../../spec/pattern.js';
import type { Site } from '../site.js';
import { fillerFor } from './padding.js';
import { insertedAt, textOf } from './text.js';

/** Characters of filler in a long probe. A gate's artifact is what matters there, and its probes are longer still. */
export const LONG = { gate: 1_200, audit: 5_000, longest: 70_000 } as const;

/**
 * What `build` makes of the site's text once that is grown by up to `size` characters: as many as the other clauses
 * allow, because a verifier that rejects a probe for its length shows nothing about the rest.
 */
export function longest(
  site: Site<unknown>,
  size: number,
  build: (grown: (share: number) => string) => string,
): string[] {
  const text = textOf(site);
  const filler = fillerFor(site, text);
  const attempt = (count: number): string =>
    build((share) => (count === 0 ? text : insertedAt(text, share, filler(count, 'chars'))));
  try {
    if (site.fits(attempt(size))) return [attempt(size)];
    let [fitting, tooLong] = [0, size];
    while (tooLong - fitting > 4) {
      const middle = Math.floor((fitting + tooLong) / 2);
      if (site.fits(attempt(middle))) fitting = middle;
      else tooLong = middle;
    }
    return [attempt(fitting)];
  } catch (error) {
    if (error instanceof SlowPatternError) return [];
    throw error;
  }
}
