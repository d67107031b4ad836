import type { Random } from '../../base/random.js';
import { SlowPatternError } from '../../spec/pattern.js';
import { countCharacters, countWords, wordsOf } from '../../spec/text/length.js';
import { insertedAt, joined, splitAt, textOf } from './text.js';
import type { Edit, Site } from './types.js';

const SENTENCES = [
  'The details are set out here.',
  'There is more to say on this.',
  'Each point was read in turn.',
  'All of it stays as it was.',
  'A short note on that follows.',
  'This is kept for the record.',
];

type Unit = 'words' | 'chars';

export const countOf: Record<Unit, (text: string) => number> = { words: countWords, chars: countCharacters };

/** Exactly `count` words or characters that say nothing, from the sentences given. */
function filler(count: number, unit: Unit, sentences: string[]): string {
  const cycle = `${sentences.join(' ')} `;
  const plenty = cycle.repeat(Math.ceil(count / countOf[unit](cycle)));
  if (unit === 'words') return wordsOf(plenty).slice(0, count).join(' ');
  const exact = countCharacters(cycle) === cycle.length ? plenty.slice(0, count) : [...plenty].slice(0, count).join('');
  return exact.endsWith(' ') ? `${exact.slice(0, -1)}.` : exact;
}

/** Makes filler of any size that breaks no other clause where the site's own text does not. */
export function fillerFor(site: Site<unknown>, text: string): (count: number, unit: Unit) => string {
  const harmless = (piece: string): boolean => [1, 0.5].some((share) => site.keeps(insertedAt(text, share, piece)));
  const all = site.random.shuffle(SENTENCES);
  const plain = harmless(all.join(' ')) ? all : all.filter(harmless);
  const sentences = plain.length > 0 ? plain : [ownWord(text, site.random)];
  return (count, unit) => filler(count, unit, sentences);
}

function ownWord(text: string, random: Random): string {
  return random.pick(text.match(/\p{L}+/gu) ?? text.match(/\S+/g) ?? ['a']);
}

/** The text grown to exactly `count`, in each way that might suit the other clauses. */
function* padded(site: Site<unknown>, text: string, count: number, unit: Unit): Generator<string> {
  const missing = count - countOf[unit](text);
  if (missing <= 0) return yield text;
  const [before, after] = splitAt(text, 0.5);
  const stretched = (at: number): string => {
    const chars = [...text];
    return chars.toSpliced(at, 0, (chars[at] ?? 'a').repeat(missing)).join('');
  };
  const stretches = unit === 'chars' ? [countCharacters(text) - 1, countCharacters(before) - 1, 0] : [];
  if (unit === 'words' || (missing > 1 && text.includes(' '))) {
    const piece = fillerFor(site, text)(unit === 'words' ? missing : missing - 1, unit);
    for (const share of after === '' ? [1, 0] : [1, 0.5, 0]) yield insertedAt(text, share, piece);
  }
  for (const at of stretches) yield stretched(Math.max(0, at));
}

/** The text cut to at most `count` where the other clauses allow, by dropping runs of words from the end first. */
function trimmed(site: Site<unknown>, text: string, count: number, unit: Unit): string {
  const spaced = /\S\s+\S/.test(text) || unit === 'words';
  const pieces = spaced ? (text.match(/(?:^\s+)?\S+\s*/g) ?? []) : [...text];
  const sizes = pieces.map(countOf[unit]);
  const kept = (list: string[]): string => (spaced ? list.join('').trimEnd() : list.join(''));
  const drop = (from: number, to: number): void => {
    const excess = countOf[unit](kept(pieces)) - count;
    if (excess <= 0 || from >= to) return;
    const size = sizes.slice(from, to).reduce((sum, each) => sum + each, 0);
    if ((size <= excess || to - from === 1) && site.keeps(kept(pieces.toSpliced(from, to - from)))) {
      pieces.fill('', from, to);
    } else if (to - from > 1) {
      const middle = Math.floor((from + to) / 2);
      drop(middle, to);
      drop(from, middle);
    }
  };
  drop(0, pieces.length);
  return countOf[unit](text) <= count ? text : kept(pieces);
}

/** The text at exactly `count`, if the other clauses allow it. */
export function resized(site: Site<unknown>, text: string, count: number, unit: Unit): string | undefined {
  if (count < 0 || count > MAX_SIZE) return undefined;
  let fallback: string | undefined;
  for (const candidate of padded(site, trimmed(site, text, count, unit), count, unit)) {
    if (countOf[unit](candidate) !== count) continue;
    if (site.fits(candidate)) return candidate;
    if (site.keeps(candidate)) fallback ??= candidate;
  }
  return fallback;
}

/** No text is grown past this many words or characters; a bound beyond it is reported as not isolated. */
const MAX_SIZE = 200_000;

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
