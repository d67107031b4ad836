import { escapePattern } from '../pattern.js';

/** A matter that is left unset is open: verifiers may differ on it without being accused. */
export interface TextOptions {
  case?: 'exact' | 'any';
  edges?: 'token' | 'any';
}

const tokenCharacter = String.raw`[\p{L}\p{M}\p{N}_]`;

/** A character of a script that is written with no spaces between its words. */
export const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}\p{sc=Tibetan}]/u;

const edgesOf = (character: string): [start: RegExp, end: RegExp] => [
  new RegExp(`^${character}`, 'u'),
  new RegExp(`${character}$`, 'u'),
];
const EDGES = { token: edgesOf(tokenCharacter), word: edgesOf(`(?!${UNSPACED.source})${tokenCharacter}`) };

/** `word` is how a verifier may read edges that are left open: as `token`, but only in scripts that have spaces. */
export type FindOptions = Pick<TextOptions, 'case'> & { edges?: TextOptions['edges'] | 'word' };

/** The first occurrence of `sought`, as it stands in `text`. Unless options say otherwise, case counts and edges do not. */
export function findText(text: string, sought: string, options: FindOptions = {}): string | undefined {
  const byToken = options.edges === 'token' || options.edges === 'word';
  const [startsInToken, endsInToken] = EDGES[options.edges === 'word' ? 'word' : 'token'];
  if (options.case !== 'any' && !byToken) return text.includes(sought) ? sought : undefined;
  // The edges are tested apart, because a pattern with Unicode classes takes a millisecond to compile.
  const pattern = new RegExp(escapePattern(sought), options.case === 'any' ? 'giu' : 'gu');
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { 0: found, index } = match;
    const joinsBefore = startsInToken.test(sought) && endsInToken.test(text.slice(Math.max(0, index - 2), index));
    const joinsAfter =
      endsInToken.test(sought) && startsInToken.test(text.slice(pattern.lastIndex, pattern.lastIndex + 2));
    if (!byToken || !(joinsBefore || joinsAfter)) return found;
    pattern.lastIndex = index + ((found.codePointAt(0) ?? 0) > 0xffff ? 2 : 1);
  }
  return undefined;
}
