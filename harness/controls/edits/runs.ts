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
