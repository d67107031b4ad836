import { type Cue, LEXICON } from './lexicon.js';

const CUES = LEXICON.map(([kind, , ...topics]): Cue => ({ kind, topics }));

const WORD_EDGE = '(?:(?<![\\p{L}\\d])|(?![\\p{L}\\d]))';
const withoutCaptures = (phrases: string): string => phrases.replace(/(?<!\\)\((?!\?)/g, '(?:');

let scanner: RegExp | undefined;

/** Reads prose from left to right as entries of the lexicon. */
export function readCues(prose: string): Cue[] {
  scanner ??= new RegExp(
    `(?! )(?:${LEXICON.map(([, phrases]) => `(${withoutCaptures(phrases)})`).join('|')})${WORD_EDGE}`,
    'gu',
  );
  return Array.from(prose.matchAll(scanner), (match) => CUES[match.indexOf(match[0], 1) - 1] as Cue);
}
