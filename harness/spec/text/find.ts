import { escapePattern } from '../pattern.js';

/** A matter that is left unset is open: verifiers may differ on it without being accused. */
export interface TextOptions {
  case?: 'exact' | 'any';
  edges?: 'token' | 'any';
}

const tokenCharacter = String.raw`[\p{L}\p{M}\p{N}_]`;
const startsInToken = new RegExp(`^${tokenCharacter}`, 'u');
const endsInToken = new RegExp(`${tokenCharacter}$`, 'u');

/** The first occurrence of `sought`, as it stands in `text`. Unless options say otherwise, case counts and edges do not. */
export function findText(text: string, sought: string, options: TextOptions = {}): string | undefined {
  if (options.case !== 'any' && options.edges !== 'token') return text.includes(sought) ? sought : undefined;
  // The edges are tested apart, because a pattern with Unicode classes takes a millisecond to compile.
  const pattern = new RegExp(escapePattern(sought), options.case === 'any' ? 'giu' : 'gu');
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    const { 0: found, index } = match;
    const joinsBefore = startsInToken.test(sought) && endsInToken.test(text.slice(Math.max(0, index - 2), index));
    const joinsAfter =
      endsInToken.test(sought) && startsInToken.test(text.slice(pattern.lastIndex, pattern.lastIndex + 2));
    if (options.edges !== 'token' || !(joinsBefore || joinsAfter)) return found;
    pattern.lastIndex = index + ((found.codePointAt(0) ?? 0) > 0xffff ? 2 : 1);
  }
  return undefined;
}
