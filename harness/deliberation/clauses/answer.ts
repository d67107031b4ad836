import { isDeepStrictEqual } from 'node:util';
import { withoutThinking } from '../../base/thinking.js';
import { readCaveats, readReplies } from '../replies.js';
import { citationsIn, sentencesOf, wordingOf } from '../sentences.js';
import { type Problems, ROLES } from '../types.js';

const MAX_QUOTED = 120;

export const repliesReadable: Problems = ({ replies, caveats, proposed, dropped }) => {
  const empty = ROLES.filter((role) => isEmpty(replies[role]));
  if (empty.length > 0) return empty.map((role) => `The ${role}'s reply is empty.`);
  const read = readReplies(replies);
  if (!isDeepStrictEqual([caveats, proposed, dropped], [read.caveats, read.proposed, read.dropped])) {
    return ['The record does not say what the replies say.'];
  }
  if (replies.synthesizer === null || proposed !== 'escalate') return [];
  return [
    `The synthesizer's reply cannot be read as one of ANSWER, CLARIFY or ABSTAIN: ${quoted(replies.synthesizer)}`,
  ];
};

export const claimsCited: Problems = ({ replies, proposed, answer }, { evidence }) => {
  const missing = citationsIn(answer)
    .filter((number) => evidence[number - 1] === undefined)
    .map((number) => `The answer cites [${number}], and there is no such passage.`);
  if (proposed !== 'answer') return missing;
  // A caveat often says what the evidence lacks, for which there is no passage to cite.
  const caveats = new Set(sentencesOf(withoutThinking(replies.critic ?? '')).map(wordingOf));
  const uncited = sentencesOf(answer)
    .filter((sentence) => citationsIn(sentence).length === 0 && !caveats.has(wordingOf(sentence)))
    .map((sentence) => `A claim cites no passage: ${quoted(sentence)}`);
  if (uncited.length === 0 && citationsIn(answer).length === 0) return ['The answer cites no passage.'];
  return [...missing, ...uncited];
};

export const caveatsKept: Problems = ({ replies, proposed, answer, dropped }) => {
  if (proposed !== 'answer') return [];
  const wording = ` ${wordingOf(answer)} `;
  const excused = new Set(dropped.filter(({ reason }) => wordingOf(reason) !== '').map(({ caveat }) => caveat));
  return readCaveats(replies.critic ?? '')
    .filter((caveat) => !excused.has(caveat) && !wording.includes(` ${wordingOf(caveat)} `))
    .map((caveat) => `A caveat is neither in the answer nor dropped with a reason: ${quoted(caveat)}`);
};

function isEmpty(reply: string | null): boolean {
  return typeof reply === 'string' && withoutThinking(reply).trim() === '';
}

function quoted(text: string): string {
  const characters = [...text.trim().replace(/\s+/g, ' ')];
  return `"${characters.slice(0, MAX_QUOTED).join('')}${characters.length > MAX_QUOTED ? '…' : ''}"`;
}
