import { promptFor } from './prompts.js';
import { readReplies } from './replies.js';
import { type DeliberationContext, type DeliberationRecord, type RecordedCall, ROLES, type Role } from './types.js';

export interface ExampleRecord {
  artifact: DeliberationRecord;
  context: DeliberationContext;
}

const matter = { question: 'Is the ferry late?', evidence: ['The ferry left at 09:20.', 'It was due out at 09:00.'] };

const sound: Record<Role, string> = {
  producer: 'It left 20 minutes late [1][2].',
  challenger: 'It may make up the time [1].',
  critic: '- Its arrival is not shown.',
  synthesizer: 'ANSWER: It left late [1][2].\nIts arrival is not shown.',
};

/** A sound deliberation, but for the replies that are given and the changes to the calls that the recorder saw. */
export function example(
  said: Partial<typeof sound> = {},
  seen: Partial<Record<Role, Partial<RecordedCall>>> = {},
): ExampleRecord {
  const replies = { ...sound, ...said };
  const calls = ROLES.map((role): RecordedCall => {
    const request = promptFor(role, matter, replies);
    return {
      role,
      model: 'example',
      request,
      reply: replies[role],
      stop: 'end',
      tokens: null,
      cost: null,
      ...seen[role],
    };
  });
  return {
    artifact: { format: 1, replies, ...readReplies(replies), truncatedCalls: [], failure: null },
    context: { format: 1, ...matter, calls },
  };
}

/** For each clause, deliberations that break it alone. */
export const violations = {
  'roles-called': [example({}, { critic: { role: 'producer' } })],
  'roles-apart': [example({}, { challenger: { request: `Argue against this: ${sound.producer}` } })],
  'calls-finished': [example({}, { critic: { stop: 'length' } })],
  'replies-readable': [example({ synthesizer: 'Happy to help!' })],
  'claims-cited': [example({ synthesizer: 'ANSWER: It left late [3].\nIts arrival is not shown.' })],
  'caveats-kept': [example({ synthesizer: 'ANSWER: It left late [1][2].' })],
} satisfies Record<string, ExampleRecord[]>;
