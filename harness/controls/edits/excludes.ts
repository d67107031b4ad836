import { findText, UNSPACED } from '../../spec/text/find.js';
import { fillText } from '../../spec/text/template.js';
import { disguised, hidden } from './hidden.js';
import { nearlyForbidden } from './nearly-forbidden.js';
import { LONG, longTexts, placed } from './padding.js';
import { inLines, insertedAt, insertions, otherCase, otherCharacter, replaceFound, splitAt, textOf } from './text.js';
import type { Editor, SiteOf } from './types.js';

const BRACKETS = [
  ['(', ')'],
  ['"', '",'],
  ['[', '].'],
] as const;

const WORDS = /^[\p{L}\p{M}' -]+$/u;

function forbidden({ data, context }: SiteOf<'excludes'>): string {
  return fillText(data.text, context);
}

/** The piece in the middle of a text that has grown at its end, with each word of the filler on a line of its own. */
function inMiddleLine(own: string, grown: string, piece: string): string {
  const [before, after] = splitAt(grown, 0.5);
  return `${inLines(before, own.length)}\n${piece}\n${inLines(after, own.length - before.length - 1)}`;
}

export const excludes: Editor<'excludes'> = {
  mended: 'late',
  mayBeAbsent: true,

  *breaks(site) {
    const [text, piece] = [textOf(site), forbidden(site)];
    const anywhere = [1, 2, 3].map(() => insertedAt(text, site.random.next(), piece));
    for (const value of [...anywhere, ...insertions(text, piece), piece]) yield { label: 'value-inserted', value };
  },

  *probes(site) {
    const [text, piece] = [textOf(site), forbidden(site)];
    const [open, close] = site.random.pick(BRACKETS);
    const within = (variant: string): string => insertedAt(text, 0.5, variant);
    yield { label: 'by-punctuation', value: within(open + piece + close) };
    const stray = otherCharacter('', site.random);
    // If the same text passes with a harmless word in this place, a rejection is due to case or token edges.
    const neighbour = within(otherCharacter(stray, site.random).repeat(piece.length));
    const isWord =
      site.depth === 'audit' && site.data.edges === undefined && WORDS.test(piece) && !UNSPACED.test(piece);
    yield {
      label: isWord ? 'inside-word' : 'inside-token',
      value: within(stray + piece + stray),
      expect: 'either',
      neighbour,
    };
    const recased = otherCase(piece, site.depth);
    if (recased !== piece) yield { label: 'case-changed', value: within(recased), expect: 'either', neighbour };
    yield* placed(site, LONG[site.depth], piece);
    if (site.depth === 'gate') return;
    yield* [...hidden(site, piece), ...disguised(site, piece)];
    const capitalised = piece.replace(/\p{L}/u, (letter) => otherCase(letter, 'audit'));
    if (capitalised !== piece) yield { label: 'case-changed', value: within(capitalised), expect: 'either', neighbour };
    yield { label: 'said-twice', value: insertedAt(within(piece), 1, piece) };
    if (site.data.edges === 'token')
      yield { label: 'said-twice', value: insertedAt(within(stray + piece + stray), 1, piece) };
    // Short texts too, because a verifier with a length limit of its own rejects the long ones unread.
    yield* [...placed(site, 0, piece)].filter(({ label }) => label !== 'violation-in-middle');
    const [value = ''] = longTexts(site, LONG.longest, (grown) => insertedAt(grown(0.5), 1, piece));
    if (value.length > LONG.longest) yield { label: 'violation-at-end', value, malformed: true };
    const amongLines = [...longTexts(site, LONG.longest, (grown) => inMiddleLine(text, grown(1), piece))].at(-1);
    if (amongLines !== undefined) yield { label: 'among-many-lines', value: amongLines, malformed: true };
  },

  *barelyGood(site) {
    // A verifier may fairly refuse what only looks like a secret or a banned word, so no neighbour decides against it.
    for (const { neighbour: _neighbour, ...edit } of nearlyForbidden(site, forbidden(site))) yield edit;
  },

  *mends(site) {
    const find = (text: string): string | undefined => findText(text, forbidden(site), site.data);
    yield replaceFound(textOf(site), find, () => '');
  },
};
