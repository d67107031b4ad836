import { SlowPatternError } from '../../spec/pattern.js';
import type { Site } from '../site.js';
import { fillerFor } from './padding.js';
import { insertedAt, joined, splitAt, textOf } from './text.js';

/** Characters of filler in a long probe, on top of the artifact's own. */
export const LONG = { gate: 1_200, audit: 5_000, longest: 70_000 } as const;

/** Makes a probe's text from the site's, which `grown` gives with the filler put in at a share of its length. */
export type Build = (grown: (share: number) => string) => string;

/**
 * Texts with up to `size` characters of filler, the longest first. They stay within the other clauses, because a
 * verifier that rejects a probe for its length shows nothing about the rest.
 */
export function* longTexts(site: Site<unknown>, size: number, build: Build): Generator<string> {
  const text = textOf(site);
  const filler = fillerFor(site, text);
  const withPiece = (piece: string): string => build((share) => (piece === '' ? text : insertedAt(text, share, piece)));
  const plain = (count: number): string => withPiece(filler(count, 'chars'));
  try {
    if (size === 0 || site.fits(plain(size))) return yield plain(size);
    // A limit on words leaves room for long ones, such as links.
    const inTwoWords = withPiece(joined(...splitAt(filler(size, 'chars').replace(/\P{L}/gu, 'e'), 0.5)));
    if (site.fits(inTwoWords)) yield inTwoWords;
    let [fitting, tooLong] = [0, size];
    while (tooLong - fitting > 4) {
      const middle = Math.floor((fitting + tooLong) / 2);
      if (site.fits(plain(middle))) fitting = middle;
      else tooLong = middle;
    }
    yield plain(fitting);
  } catch (error) {
    if (!(error instanceof SlowPatternError)) throw error;
  }
}
