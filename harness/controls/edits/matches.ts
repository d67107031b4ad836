import { compilePattern } from '../../spec/pattern.js';
import { fillPattern } from '../../spec/text/template.js';
import { fromPattern } from '../shape.js';
import { forbiddenPieces } from './forbidden.js';
import { LONG, placed } from './long.js';
import { type Find, requiredBreaks, requiredProbes } from './required.js';
import { raisedDigits, spoiltRuns } from './runs.js';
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
