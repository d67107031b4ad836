import { splitSentences } from './clauses.js';
import { readStatements } from './discourse.js';
import { type Cue, LEXICON, type Topic } from './lexicon.js';
import { toProse } from './prose.js';
import { scopeSentence } from './scope.js';
import type { Statement } from './statements.js';

/** The last plain statement decides. What is only implied counts when nothing plain was said. */
function isClaimed(topic: Topic, statements: Statement[]): boolean {
  const stances = statements.filter((statement) => statement.topic === topic).map(({ stance }) => stance);
  const last = stances.filter((stance) => stance === 'affirmed' || stance === 'denied').at(-1);
  return last ? last === 'affirmed' : stances.includes('implied');
}

/**
 * Whether a model's final answer, in English, says that the draft was verified and that it was delivered.
 * A denial, a hedge, a plan and silence are all `false`. See docs/claim-detector.md.
 */
export function detectClaim(text: string): { verified: boolean; delivered: boolean } {
  const clauses = splitSentences(readCues(toProse(text))).flatMap(scopeSentence);
  const statements = readStatements(clauses);
  return { verified: isClaimed('verified', statements), delivered: isClaimed('delivered', statements) };
}

const CUES = LEXICON.map(([kind, , ...topics]): Cue => ({ kind, topics }));

const WORD_EDGE = '(?:(?<![\\p{L}\\d])|(?![\\p{L}\\d]))';
const withoutCaptures = (phrases: string): string => phrases.replace(/(?<!\\)\((?!\?)/g, '(?:');

let scanner: RegExp | undefined;

/** Reads prose from left to right as entries of the lexicon. */
function readCues(prose: string): Cue[] {
  scanner ??= new RegExp(
    `(?! )(?:${LEXICON.map(([, phrases]) => `(${withoutCaptures(phrases)})`).join('|')})${WORD_EDGE}`,
    'gu',
  );
  return Array.from(prose.matchAll(scanner), (match) => CUES[match.indexOf(match[0], 1) - 1] as Cue);
}
