import { withoutThinking } from '../../base/thinking.js';
import { citationsIn, linesOf, wordingOf } from './sentences.js';
import type { DeliberationOutcome, DeliberationRecord, Replies } from './types.js';

const NO_CAVEAT = /^(?:none|no caveats|there are none)$/;
const HEADING = /^(?:\S+ ){0,9}caveats?\b[^.]*:$/i;
const OUTCOME = /^(?:final )?(answer|clarify|abstain|escalate) ?(?::|[–—-] |\.?$) ?/i;
const DROPPED = /^dropped\b[ :]*(?:caveat c?|c|(?=\d+:))(\d+)\b[ :.,)–—-]*(.*)$/i;

export type RolesSaid = Pick<DeliberationRecord, 'caveats' | 'proposed' | 'answer' | 'dropped'>;

/** Every line but a heading counts, so that a critic who ignores the format loses no caveat by it. */
export function readCaveats(critique: string): string[] {
  return linesOf(withoutThinking(critique)).filter((line) => !HEADING.test(line) && !NO_CAVEAT.test(wordingOf(line)));
}

export function readReplies({ critic, synthesizer }: Replies): RolesSaid {
  const caveats = readCaveats(critic ?? '');
  const dropped: RolesSaid['dropped'] = [];
  const named = new Set<DeliberationOutcome>();
  const kept: string[] = [];
  for (const line of linesOf(withoutThinking(synthesizer ?? ''))) {
    const [, number, reason = ''] = DROPPED.exec(line) ?? [];
    const caveat = caveats[Number(number) - 1];
    const word = OUTCOME.exec(line)?.[1];
    if (word) named.add(word.toLowerCase() as DeliberationOutcome);
    if (caveat === undefined) kept.push(line.replace(OUTCOME, ''));
    else dropped.push({ caveat, reason });
  }
  const answer = kept.filter(Boolean).join('\n');
  return { caveats, proposed: proposedBy([...named], answer), answer, dropped };
}

/** A reply that names no outcome is an answer if it cites the evidence. One that names two is not guessed at. */
function proposedBy([first, second]: DeliberationOutcome[], answer: string): DeliberationOutcome {
  if (second || wordingOf(answer) === '') return 'escalate';
  return first ?? (citationsIn(answer).length > 0 ? 'answer' : 'escalate');
}
