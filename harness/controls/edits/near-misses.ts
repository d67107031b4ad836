import type { Random } from '../../base/random.js';
import type { Label } from '../labels.js';
import { otherInScript } from '../shape.js';
import { otherCharacter } from './text.js';

/** The text with one character changed, dropped or added at either end. Changes fall on a letter or digit if it has one. */
export function nearMisses(text: string, random: Random): [label: Label, text: string][] {
  const chars = [...text];
  const telling = (char: string): boolean => /[\p{L}\p{N}]/u.test(char);
  const [first, last] = [Math.max(0, chars.findIndex(telling)), chars.findLastIndex(telling)];
  const other = (index: number): string => otherCharacter(chars.at(index) ?? '', random);
  const changed = (index: number): string => chars.toSpliced(index, 1, other(index)).join('');
  return [
    ['first-changed', changed(first)],
    ['last-changed', changed(last)],
    ['added-before', other(first) + text],
    ['added-after', text + other(last)],
    ['first-dropped', chars.toSpliced(first, 1).join('')],
    ['last-dropped', chars.toSpliced(last, 1).join('')],
  ];
}

const MOST_MARKS = 3;

/** The text with its middle letter or digit changed within its script, and with a letter in place of each first mark. */
export function innerMisses(text: string, random: Random): string[] {
  const chars = [...text];
  const placesOf = (kind: RegExp): number[] => [...chars.keys()].filter((at) => kind.test(chars[at] as string));
  const letters = placesOf(/[\p{L}\p{N}]/u);
  const middle = letters.slice(letters.length >> 1).slice(0, 1);
  const marks = placesOf(/[\p{P}\p{S}]/u).filter((at) => chars.indexOf(chars[at] as string) === at);
  return [
    ...middle.map((at) => chars.with(at, otherInScript(chars[at] as string, random))),
    ...marks.slice(0, MOST_MARKS).map((at) => chars.with(at, 'x')),
  ].map((changed) => changed.join(''));
}
