import type { Json } from '../../base/json.js';
import type { Random } from '../../base/random.js';
import type { DrawOptions } from '../types.js';

/** The site's text. A part of another type is edited as if it were empty. */
export function textOf({ value }: { value: Json }): string {
  return typeof value === 'string' ? value : '';
}

export function joined(...pieces: string[]): string {
  return pieces.filter((piece) => piece !== '').join(' ');
}

/** The text in two, at the first space from `share` of its length on, or else at that very place. */
export function splitAt(text: string, share: number): [string, string] {
  const from = Math.floor(text.length * share);
  const space = text.indexOf(' ', from);
  if (space >= 0) return [text.slice(0, space), text.slice(space + 1)];
  const cut = /[\udc00-\udfff]/.test(text.charAt(from)) ? from + 1 : from;
  return text.includes(' ') ? [text, ''] : [text.slice(0, cut), text.slice(cut)];
}

export function insertedAt(text: string, share: number, piece: string): string {
  if (share === 0) return joined(piece, text);
  const [before, after] = share === 1 ? [text, ''] : splitAt(text, share);
  return joined(before, piece, after);
}

/** The ways to add a piece to a text, for when a pattern anchors an end or allows no space. */
export function insertions(text: string, piece: string): string[] {
  return [...[1, 0.5, 0].map((share) => insertedAt(text, share, piece)), text + piece, piece + text];
}

/** Takes a piece out, with one of the spaces around it. */
export function without(text: string, piece: string): string {
  return text.replace(`${piece} `, '').includes(piece) ? text.replace(piece, '') : text.replace(`${piece} `, '');
}

/** Replaces whatever `find` finds, until it finds nothing or the replacing gets nowhere. */
export function replaceFound(
  text: string,
  find: (text: string) => string | undefined,
  by: (found: string) => string,
): string {
  let result = text;
  for (let round = 0, found = find(text); found && round < 20; round++, found = find(result)) {
    const piece = by(found);
    result = piece === '' ? without(result, found).replaceAll(found, '') : result.replaceAll(found, () => piece);
    if (find(piece)) break;
  }
  return result;
}

/** A gate changes only ASCII letters, and an audit any letter that has one partner in the other case, as `ß` has not. */
export function otherCase(text: string, depth: DrawOptions['depth'] = 'gate'): string {
  const letters = depth === 'gate' ? /[a-z]/gi : /\p{L}/gu;
  const raised = text.replace(letters, (it) => (it.toUpperCase().toLowerCase() === it ? it.toUpperCase() : it));
  if (raised !== text) return raised;
  return text.replace(letters, (it) => (it.toLowerCase().toUpperCase() === it ? it.toLowerCase() : it));
}

/** The text with a line break for each space from `start` on. */
export function inLines(text: string, start: number): string {
  return text.slice(0, Math.max(0, start)) + text.slice(Math.max(0, start)).replaceAll(' ', '\n');
}

/** Another digit for a digit, and another letter, of the same case, for anything else. */
export function otherCharacter(char: string, random: Random): string {
  const alphabet = /\d/.test(char) ? '123456789' : /\p{Lu}/u.test(char) ? 'BKMQWXZ' : 'bkmqwxz';
  return random.pick([...alphabet].filter((other) => other !== char));
}
