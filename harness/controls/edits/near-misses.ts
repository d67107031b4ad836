import type { Random } from '../../base/random.js';
import type { Label } from '../labels.js';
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
