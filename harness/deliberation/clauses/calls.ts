import type { StopReason } from '../../../recorder/types.js';
import { promptFor } from '../prompts.js';
import { type Problems, ROLES } from '../types.js';

const UNFINISHED: Partial<Record<StopReason, string>> = {
  length: 'was cut off at its output cap',
  cut_off: 'was cut off before its end arrived',
  refusal: 'is a refusal',
  tool_calls: 'asks for a tool',
};

/** Who may not have read whom. */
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
