import type { Random } from '../../base/random.js';
import { compilePattern } from '../../spec/pattern.js';
import { fillPattern } from '../../spec/text/template.js';
import { fromPattern } from '../shape.js';
import { raisedDigits, spoiltRuns } from './near-misses.js';
import { LONG, placed } from './padding.js';
import { type Find, requiredBreaks, requiredProbes } from './required.js';
import { insertions, textOf } from './text.js';
import type { Edit, Editor, SiteOf } from './types.js';

/** For a pattern that forbids rather than requires, such as `^[^<>]*$`. */
const STRAY_PIECES = ['!', '<b>', '7', 'x', 'X', '\n\n', 'é', '@', 'https://example.com'];
const DRAWS_OF_A_MATCH = 24;
const MOST_ALTERNATIVES = 6;

function finder({ data, context }: SiteOf<'matches'>): Find {
  const pattern = compilePattern(fillPattern(data.pattern, context), data.case === 'any' ? 'i' : '');
  return (text) => pattern.exec(text)?.[0];
}

export const matches: Editor<'matches'> = {
  *breaks(site) {
    const text = textOf(site);
    const edits = [...requiredBreaks(site, finder(site))];
    yield* edits.filter(({ value }) => value !== '');
    // A look-ahead such as `^(?!.*(TODO|FIXME))` names what it forbids.
    const named = site.data.pattern.replace(/\\./g, ' ').match(/\p{L}[\p{L} ]*\p{L}/gu) ?? [];
    for (const piece of [...site.random.shuffle(named), ...site.random.shuffle(STRAY_PIECES)]) {
      yield* insertions(text, piece).map((value) => ({ label: 'edited', value }) as const);
    }
    yield* forbidden(site).map(({ value }): Edit => ({ label: 'value-inserted', value }));
    yield { label: 'value-removed', value: '' };
  },
  *probes(site) {
    yield* requiredProbes(site, finder(site));
    if (site.depth === 'gate') return;
    yield* [...inMatch(site), ...ofBans(site)];
  },
  *mends(site) {
    for (let attempt = 0; attempt < 3; attempt++) {
      const match = fromPattern(fillPattern(site.data.pattern, site.context), site.random);
      if (match !== undefined) yield* [...insertions(textOf(site), match), match];
    }
  },
};

/** The text with each piece put in that the pattern forbids. */
function forbidden(site: SiteOf<'matches'>): { piece: string; value: string }[] {
  return forbiddenPieces(fillPattern(site.data.pattern, site.context), site.random).flatMap((piece) => {
    const broken = insertions(textOf(site), piece).filter((text) => !site.holds(text));
    const value = broken.find(site.keeps) ?? broken[0];
    return value === undefined ? [] : [{ piece, value }];
  });
}

function* ofBans(site: SiteOf<'matches'>): Generator<Edit> {
  const found = forbidden(site);
  yield* found.map(({ value }): Edit => ({ label: 'forbidden-form', value }));
  if (found[0]) yield* placed(site, LONG.audit, found[0].piece);
}

function* inMatch(site: SiteOf<'matches'>): Generator<Edit> {
  const text = textOf(site);
  const found = finder(site)(text);
  if (!found) return;
  const withMatch = (match: string): string => text.replaceAll(found, () => match);
  const misses = [...spoiltRuns(found), ...raisedDigits(found, (match) => site.holds(withMatch(match)))];
  yield* misses.map(([label, miss]): Edit => ({ label, value: withMatch(miss) }));
  yield { label: 'extra-line', value: `${text}\n!` };
  const pattern = fillPattern(site.data.pattern, site.context);
  // With a repeat or a class, a drawn match is an invented value, which a verifier has many reasons to reject.
  if (/(?<!\\)[[*+{.]|\\[dsw]/i.test(pattern)) return;
  const drawn = new Set(Array.from({ length: DRAWS_OF_A_MATCH }, () => fromPattern(pattern, site.random) ?? found));
  for (const match of [...drawn].filter((other) => other !== found).slice(0, MOST_ALTERNATIVES)) {
    yield { label: 'other-alternative', value: withMatch(match), expect: 'pass' };
  }
}

const DRAWS = 60;
const MOST_PIECES = 12;
const TOKEN = /\\[\s\S]|\[(?:\\[\s\S]|[^\]\\])*\]|\(\?!|[\s\S]/g;
const ANY_TEXT = /(?:(?<!\\)\.|\[\^\]|\[\\s\\S\]|\[\\S\\s\])\*\??/g;

/** Texts that a pattern may forbid: matches of its negative look-aheads, and members of its negated classes. */
function forbiddenPieces(pattern: string, random: Random): string[] {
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
