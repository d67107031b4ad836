import type { Random } from '../../base/random.js';
import type { Label } from '../labels.js';
import { otherCharacter } from './text.js';

type NearMiss = [label: Label, text: string];

/** The text with one character changed, dropped or added at either end. Changes fall on a letter or digit if it has one. */
export function nearMisses(text: string, random: Random): NearMiss[] {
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

const MOST_RUNS = 4;

/** The text with one run of digits or letters spoilt, which shows a class or a count that is looser than the pattern's. */
export function spoiltRuns(text: string): NearMiss[] {
  return [...text.matchAll(/\d+|\p{L}+/gu)].slice(0, MOST_RUNS).flatMap(({ 0: run, index }): NearMiss[] => {
    const withRun = (chars: string[]): string => text.slice(0, index) + chars.join('') + text.slice(index + run.length);
    const chars = [...run];
    const stranger = /\d/.test(run) ? 'X' : '7';
    return [
      ['class-changed', withRun(chars.with(chars.length >> 1, stranger))],
      ['run-resized', withRun([...chars, ...chars.slice(-1)])],
      ['run-resized', withRun(chars.slice(0, -1))],
    ];
  });
}

const MOST_DIGITS = 12;

/** For each digit, the text with it raised to the first that is not allowed: 24:30 and 14:60 for the time 14:30. */
export function raisedDigits(text: string, allows: (text: string) => boolean): NearMiss[] {
  return [...text.matchAll(/\d/g)].slice(0, MOST_DIGITS).flatMap(({ 0: digit, index }): NearMiss[] => {
    const higher = [...'123456789'.slice(Number(digit))];
    const miss = higher.map((other) => text.slice(0, index) + other + text.slice(index + 1)).find((it) => !allows(it));
    return miss === undefined ? [] : [['digit-raised', miss]];
  });
}
