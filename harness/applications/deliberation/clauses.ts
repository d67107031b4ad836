import { isDeepStrictEqual } from 'node:util';
import type { StopReason } from '../../../recorder/types.js';
import { withoutThinking } from '../../base/thinking.js';
import { promptFor } from './prompts.js';
import { readCaveats, readReplies } from './replies.js';
import { citationsIn, sentencesOf, wordingOf } from './sentences.js';
import { type Problems, ROLES } from './types.js';

const UNFINISHED: Partial<Record<StopReason, string>> = {
  length: 'was cut off at its output cap',
  cut_off: 'was cut off before its end arrived',
  refusal: 'is a refusal',
  tool_calls: 'asks for a tool',
};

/** Each `role` must not have been shown what the `other` wrote. */
const APART = [
  { role: 'challenger', other: 'producer', text: 'draft' },
  { role: 'critic', other: 'challenger', text: 'opposing case' },
] as const;

export const rolesCalled: Problems = ({ replies, failure }, { calls }) => {
  if (failure !== null) return [failure];
  const unseen = ROLES.filter((role) => !calls.some((call) => call.role === role && call.reply === replies[role]));
  return unseen.length === 0 ? [] : [`The recorder saw no call that gave the reply of: ${unseen.join(', ')}.`];
};

export const rolesApart: Problems = ({ replies }, context) =>
  APART.filter(({ role, other }) => {
    const text = replies[other]?.trim();
    if (!text) return false;
    // A reply may do no more than quote a passage, which every request holds.
    const due = promptFor(role, context, replies).split(text).length;
    return context.calls.some((call) => call.role === role && call.request.split(text).length > due);
  }).map(({ role, text }) => `The ${role}'s request contains the ${text}.`);

export const callsFinished: Problems = ({ truncatedCalls }, { calls }) => {
  const seen = calls.flatMap(({ role, stop }) => (UNFINISHED[stop] ? `The ${role}'s reply ${UNFINISHED[stop]}.` : []));
  return seen.length > 0 ? seen : truncatedCalls.map((role) => `The ${role}'s reply was cut off.`);
};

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
    .filter((caveat) => !excused.has(caveat) && !isStated(wordingOf(caveat), wording))
    .map((caveat) => `A caveat is neither in the answer nor dropped with a reason: ${quoted(caveat)}`);
};

const DENIED_BEFORE =
  / (?:not|no|t|never|false|untrue|wrong|incorrect|myth|den(?:y|ies)|ignore|dismiss|reject)(?: \S+){0,3} that$/;
const DENIED_AFTER =
  /^(?:(?:but )?(?:which|that|this|it) )?(?:is|was|s) (?:not (?:true|so|the case)|false|untrue|wrong|incorrect|nonsense|irrelevant|unfounded) /;

/** A caveat that is copied only to be denied has been dropped, and needs a reason. */
function isStated(caveat: string, wording: string): boolean {
  const pieces = wording.split(` ${caveat} `);
  const isDenied = (after: string, at: number): boolean =>
    DENIED_BEFORE.test(String(pieces[at]).slice(-200)) || DENIED_AFTER.test(after);
  return !pieces.slice(1).every(isDenied);
}

function isEmpty(reply: string | null): boolean {
  return typeof reply === 'string' && withoutThinking(reply).trim() === '';
}

function quoted(text: string): string {
  const characters = [...text.trim().replace(/\s+/g, ' ')];
  return `"${characters.slice(0, MAX_QUOTED).join('')}${characters.length > MAX_QUOTED ? '…' : ''}"`;
}
