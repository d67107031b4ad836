import { SlowPatternError } from '../../spec/pattern.js';
import type { Site } from '../site.js';
import { fillerFor } from './padding.js';
import { insertedAt, joined, splitAt, textOf } from './text.js';
import type { Edit } from './types.js';

/** Characters of filler in a long probe, on top of the artifact's own. */
export const LONG = { gate: 1_200, audit: 5_000, longest: 70_000 } as const;

/** Makes a probe's text from the site's, which `grown` gives with the filler put in at a share of its length. */
type Build = (grown: (share: number) => string) => string;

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

/** A forbidden piece at the start, the middle and the end of a text with `size` characters of filler. */
export function* placed(site: Site<unknown>, size: number, piece: string): Generator<Edit> {
  const positions = [
    ['violation-at-start', 0],
    ['violation-in-middle', 0.5],
    ['violation-at-end', 1],
  ] as const;
  for (const [label, share] of positions) {
    const build: Build = (grown) => insertedAt(grown(1), share, piece);
    for (const value of longTexts(site, size, build)) {
      yield { label, value };
      if (site.depth === 'gate') break;
    }
  }
}
