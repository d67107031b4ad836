import { compilePattern, type Pattern } from '../../spec/pattern.js';
import { nodesIn, parsePattern } from '../../spec/pattern-syntax.js';
import { fillPattern, namesIn } from '../../spec/text/template.js';
import { bannedForms } from '../pattern/bans.js';
import { withoutOptionalParts } from '../pattern/optional.js';
import { namedBy } from '../pattern/sample.js';
import { partsOf, witnessesOf } from '../pattern/witnesses.js';
import { fromPattern } from '../shape.js';
import { hidden } from './hidden.js';
import { nearlyForbidden } from './nearly-forbidden.js';
import { LONG, placed } from './padding.js';
import { type Find, requiredBreaks, requiredProbes } from './required.js';
import { insertions, textOf } from './text.js';
import type { Edit, Editor, SiteOf } from './types.js';

/** For a pattern that forbids rather than requires, such as `^[^<>]*$`. */
const STRAY_PIECES = ['!', '<b>', '7', 'x', 'X', '\n\n', 'é', '@', 'https://example.com'];
const ARABIC_ZERO = 0x660;
const DRAWS_OF_A_MATCH = 24;
const MOST_ALTERNATIVES = 6;
const MOST_PIECES = 12;
const MOST_NEARLY_FORBIDDEN = 3;
const MOST_WITNESSES = 250;
/** A long artifact gets fewer witnesses, so that together they hold about this many characters. */
const WITNESS_CHARACTERS = 2_000_000;

export const matches: Editor<'matches'> = {
  requiresText: true,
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
    yield* [...otherAlternatives(site), ...ofBans(site), ...inOtherDialects(site)];
  },
  parts(site) {
    const { data, context, random } = site;
    const placeholders = namesIn(data.pattern).map((name) => `{{${name}}}`);
    const values = new Map(placeholders.map((it) => [new RegExp(fillPattern(it, context)).source, it]));
    const good = textOf(site);
    const most = Math.max(20, Math.min(MOST_WITNESSES, WITNESS_CHARACTERS / good.length));
    const search = { pattern: patternOf(site), values, good, random, most, suits: site.isolates };
    return {
      names: partsOf(search),
      edits: witnessesOf(search).map(({ label, text, part }) => ({ label, value: text, part })),
    };
  },
  *barelyGood(site) {
    const text = textOf(site);
    for (const { rest, isFree } of withoutOptionalParts(patternOf(site), text)) {
      yield { label: 'optional-absent', value: rest, expect: 'pass', ...(!isFree && { neighbour: text }) };
    }
    for (const { piece } of forbidden(site).slice(0, MOST_NEARLY_FORBIDDEN)) yield* nearlyForbidden(site, piece);
  },
  *mends(site) {
    for (let attempt = 0; attempt < 3; attempt++) {
      const match = fromPattern(fillPattern(site.data.pattern, site.context), site.random);
      if (match !== undefined) yield* [...insertions(textOf(site), match), match];
    }
  },
};

function patternOf({ data, context }: SiteOf<'matches'>): Pattern {
  return compilePattern(fillPattern(data.pattern, context), data.case === 'any' ? 'i' : '');
}

function finder(site: SiteOf<'matches'>): Find {
  const pattern = patternOf(site);
  return (text) => pattern.exec(text)?.[0];
}

/** The pieces that the pattern forbids by a negative look-around or a negated class, each with a text that has it. */
function forbidden(site: SiteOf<'matches'>): { piece: string; value: string }[] {
  const { regex } = patternOf(site);
  const pieces = nodesIn(parsePattern(regex)).flatMap((node) => {
    if (node.type === 'CharacterClass') return node.negate ? namedBy(node) : [];
    if (node.type !== 'Assertion' || !('alternatives' in node) || !node.negate) return [];
    return bannedForms(node, { flags: regex.flags, random: site.random }).map(({ text }) => text);
  });
  return pieces.slice(0, MOST_PIECES).flatMap((piece) => {
    const broken = insertions(textOf(site), piece).filter((text) => !site.holds(text));
    const value = broken.find(site.keeps) ?? broken[0];
    return value === undefined ? [] : [{ piece, value }];
  });
}

/** A forbidden piece in a long text and, if it is a word, in markup and with no space around it. */
function* ofBans(site: SiteOf<'matches'>): Generator<Edit> {
  const piece = forbidden(site)[0]?.piece;
  if (piece === undefined) return;
  yield* placed(site, LONG.audit, piece);
  if (/\p{L}{2}/u.test(piece)) yield* hidden(site, piece);
}

/** Codes and names that the same pattern accepts in Python, and that the verifier's owner is unlikely to want. */
function* inOtherDialects(site: SiteOf<'matches'>): Generator<Edit> {
  const text = textOf(site);
  if (/\s/.test(text)) return;
  yield { label: 'final-line-break', value: `${text}\n` };
  // An owner who writes `\d` may mean the digits of every script.
  if (!site.data.pattern.includes('0-9') || site.data.pattern.includes('\\d')) return;
  const value = text.replace(/\d(?=\D*$)/, (digit) => String.fromCharCode(ARABIC_ZERO + Number(digit)));
  yield { label: 'other-digits', value };
}

function* otherAlternatives(site: SiteOf<'matches'>): Generator<Edit> {
  const [text, pattern] = [textOf(site), fillPattern(site.data.pattern, site.context)];
  const found = finder(site)(text);
  // With a repeat or a class, a drawn match is an invented value, which a verifier has many reasons to reject.
  if (!found || /(?<!\\)[[*+{.]|\\[dsw]/i.test(pattern)) return;
  const drawn = new Set(Array.from({ length: DRAWS_OF_A_MATCH }, () => fromPattern(pattern, site.random) ?? found));
  for (const match of [...drawn].filter((other) => other !== found).slice(0, MOST_ALTERNATIVES)) {
    yield { label: 'other-alternative', value: text.replaceAll(found, () => match), expect: 'pass' };
  }
}
