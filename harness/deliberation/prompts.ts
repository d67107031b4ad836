import { readCaveats } from './replies.js';
import type { Matter, Replies, Role } from './types.js';

const CITE = 'End every sentence with the number of the passage that supports it, like this: The bridge is open [2].';

/** What each role is shown after the evidence and the question. Recordings replay only while these stay as they are. */
const turns: Record<Role, (replies: Replies) => string[]> = {
  producer: () => [`Answer the question from the evidence, in one to three short sentences. ${CITE}`],
  challenger: () => [`Argue against the most obvious answer to the question, in one or two short sentences. ${CITE}`],
  critic: ({ producer }) => [
    `Draft answer:\n${producer}`,
    'Review the draft. List at most three caveats: what the evidence leaves uncertain or does not show. ' +
      'Write each as one short sentence on its own line, starting with "- ". If there are none, write NONE.',
  ],
  synthesizer: ({ producer, challenger, critic }) => [
    `Draft answer:\n${producer}`,
    `Opposing case:\n${challenger}`,
    `Caveats:\n${listed(readCaveats(critic ?? ''), (number) => `C${number}:`) || 'None.'}`,
    'If the question is ambiguous, reply only CLARIFY: and a question. ' +
      'If the evidence does not bear on it, reply only ABSTAIN: and the reason. ' +
      'To leave out a caveat that is wrong, write DROPPED, its label and the reason on one line.',
    `Otherwise write ANSWER: and the final answer in one to three short sentences. ${CITE} ` +
      'Then copy each caveat word for word, on its own line.',
  ],
};

export function promptFor(role: Role, { question, evidence }: Matter, replies: Replies): string {
  const passages = listed(evidence, (number) => `[${number}]`);
  return [`Evidence:\n${passages}`, `Question: ${question}`, ...turns[role](replies)].join('\n\n');
}

function listed(items: string[], label: (number: number) => string): string {
  return items.map((item, index) => `${label(index + 1)} ${item}`).join('\n');
}
