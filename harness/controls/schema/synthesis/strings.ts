import RandExp from 'randexp';
import type { Random } from '../../../base/random.js';
import type { Attempt } from './demands.js';
import { argumentsOf, sizeRange, sizesToFail } from './demands.js';
import { makeWord, sampleOf } from './format-samples.js';

const MAX_STRING = 200_000;
/** With this many repeats, each that is not optional goes to its limit. */
const LONGEST = 64;

export function makeString(attempt: Attempt): string | undefined {
  const [least, most] = sizeRange(attempt.assertions, 'Length');
  const failing = sizesToFail(attempt, 'Length').filter((size) => size >= least && size <= most);
  const exact = attempt.round % 2 === 1 && failing.length > 0 ? attempt.random.pick(failing) : undefined;
  const [min, max] = [exact ?? least, exact ?? most];
  if (min > Math.min(max, MAX_STRING)) return undefined;
  for (const draft of drafts(attempt)) {
    for (const text of resizings(draft, min, max)) {
      if (attempt.assertions.every(({ holds }) => holds(text))) return text;
    }
  }
  return undefined;
}

function* drafts({ assertions, nodes, like, random, round }: Attempt): Generator<string> {
  const patterns = argumentsOf(assertions, 'pattern').map(String);
  const formats = [...argumentsOf(assertions, 'format'), ...nodes.map((node) => node.keywords.format)];
  const samples = formats.flatMap((format) => sampleOf(String(format), random) ?? []);
  if (round === 0 && typeof like === 'string') yield like;
  if (round % 4 !== 2 || patterns.length === 0) yield* [...samples, makeWord(random)];
  for (const repeats of [4, 2, 8, 1, 30, LONGEST]) {
    const matches = patterns.flatMap((pattern) => matchOf(pattern, repeats, round > 3, random) ?? []);
    yield* matches;
    // Unanchored patterns and lookaheads are often met by putting pieces together.
    if (matches.length > 0) yield* [matches.join(''), `${matches[0]}Aa1!`];
    for (const piece of matches) yield* samples.flatMap((sample) => [sample + piece, piece + sample.slice(8)]);
  }
}

/** The text brought within the lengths, by repeating or cutting at its end, its middle or near its start. */
function* resizings(text: string, min: number, max: number): Generator<string> {
  const chars = [...text];
  const change = Math.min(Math.max(chars.length, min), max) - chars.length;
  if (change === 0) return yield text;
  const last = chars.length - 1;
  for (const index of new Set([last, last - 1, last >> 1, 1, 0, last >> 2].map((at) => Math.max(0, at)))) {
    const cutFrom = Math.min(index, chars.length + change);
    yield change > 0
      ? chars.toSpliced(index, 0, (chars[index] ?? 'a').repeat(change)).join('')
      : chars.toSpliced(cutFrom, -change).join('');
  }
}

/** A text that is likely to match. `undefined` where the pattern is beyond `randexp` or asks for too much. */
export function matchOf(pattern: string, repeats: number, beyondAscii: boolean, random: Random): string | undefined {
  let drawn = 0;
  try {
    const generator = new RandExp(pattern.replace(/\\p\{(\w)[^}]*\}/g, (_, group) => (group === 'N' ? '\\d' : '\\w')));
    generator.max = repeats;
    if (beyondAscii && random.next() < 0.5) generator.defaultRange.add(0xc0, 0xd7a3);
    generator.randInt = (from, to) => {
      const longest = repeats === LONGEST && from > 0;
      drawn += longest ? to : from + 1;
      if (drawn > MAX_STRING) throw new RangeError('The pattern asks for too long a text.');
      return longest ? to : random.integer(from, from > 0 ? Math.min(to, from + repeats) : to);
    };
    return generator.gen();
  } catch {
    return undefined;
  }
}
