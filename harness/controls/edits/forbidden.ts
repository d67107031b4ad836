import type { Random } from '../../base/random.js';
import { fromPattern } from '../shape.js';

const DRAWS = 60;
const MOST_PIECES = 12;
const TOKEN = /\\[\s\S]|\[(?:\\[\s\S]|[^\]\\])*\]|\(\?!|[\s\S]/g;
const ANY_TEXT = /(?:(?<!\\)\.|\[\^\]|\[\\s\\S\]|\[\\S\\s\])\*\??/g;

/** Texts that a pattern may forbid: matches of its negative look-aheads, and members of its negated classes. */
export function forbiddenPieces(pattern: string, random: Random): string[] {
  const bans = bansIn(pattern);
  const counts = new Map<string, number>();
  for (const ban of bans) {
    for (let draw = 0; draw < DRAWS; draw++) {
      const piece = fromPattern(ban, random);
      if (piece) counts.set(piece, (counts.get(piece) ?? 0) + 1);
    }
  }
  // An alternative that is spelt out recurs, so it is not crowded out by one with many matches, such as \d{4}.
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .slice(0, MOST_PIECES)
    .map(([piece]) => piece);
}

function bansIn(pattern: string): string[] {
  const tokens = pattern.match(TOKEN) ?? [];
  return tokens.flatMap((token, index) => {
    if (token === '(?!') return [groupFrom(tokens.slice(index + 1)).replace(ANY_TEXT, '')];
    return /^\[\^[^\]]/.test(token) ? [`[${token.slice(2)}`] : [];
  });
}

function groupFrom(tokens: string[]): string {
  let depth = 1;
  const end = tokens.findIndex((token) => {
    depth += token.startsWith('(') ? 1 : token === ')' ? -1 : 0;
    return depth === 0;
  });
  return tokens.slice(0, end).join('');
}
