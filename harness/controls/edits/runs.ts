import type { NearMiss } from './near-misses.js';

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
