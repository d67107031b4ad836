import { readCaveats } from './replies.js';
import type { Matter, Replies, Role } from './types.js';

const CITE = 'End each sentence with the number of its passage, such as [1].';

/** What each role is shown after the evidence and the question. Recordings replay only while these stay as they are. */
const turns: Record<Role, (replies: Replies) => string[]> = {
  producer: () => [`Answer in one or two short sentences. ${CITE}`],
  challenger: () => ['In one short sentence, give the strongest reason to doubt the obvious answer.'],
  critic: ({ producer }) => [
    `Draft: ${producer}`,
    'Review the draft: what does the evidence leave uncertain? Reply only with one or two short caveats, one a line, or NONE.',
  ],
  synthesizer: ({ producer, challenger, critic }) => [
    `Draft: ${producer}`,
    `Opposing case: ${challenger}`,
    `Caveats:\n${listed(readCaveats(critic ?? ''), (number) => `C${number}:`) || 'None.'}`,
    'You may instead reply CLARIFY: to an unclear question, or ABSTAIN: if the evidence is beside the point. ' +
      'You may drop a wrong caveat with a line of DROPPED, its label and why.',
    'Now write the final answer in one or two short sentences, starting with "ANSWER:". ' +
      `${CITE} Then repeat each caveat word for word, and stop.`,
  ],
};

export function promptFor(role: Role, { question, evidence }: Matter, replies: Replies): string {
  const passages = listed(evidence, (number) => `[${number}]`);
  return [`Evidence:\n${passages}`, `Question: ${question}`, ...turns[role](replies)].join('\n\n');
}

function listed(items: string[], label: (number: number) => string): string {
  return items.map((item, index) => `${label(index + 1)} ${item}`).join('\n');
}
