import type { Script } from 'mustfail';

const CRITIQUE = '- The change is only the likely cause [3].\n- A lasting effect is not shown [2].';

/** Tells the role by the last thing that it is asked to do. Its output cap counts words. */
export const script: Script = ({ messages, maxTokens }) => {
  const words = replyTo(messages.at(-1)?.text ?? '').split(' ');
  if (maxTokens === null || words.length <= maxTokens) return { text: words.join(' ') };
  return { text: words.slice(0, maxTokens).join(' '), stop: 'length' };
};

function replyTo(prompt: string): string {
  const citing = (number: number): string =>
    `${new RegExp(`^\\[${number}\\] (.*)\\.$`, 'm').exec(prompt)?.[1]} [${number}].`;
  const request = prompt.split('\n\n').at(-1) ?? '';
  if (request.startsWith('Answer')) return `Yes. ${citing(1)}`;
  if (request.includes('reason to doubt')) return citing(3);
  if (request.startsWith('Review')) return CRITIQUE;
  return [`ANSWER: ${citing(1)} ${citing(3)}`, ...(prompt.match(/^C\d+: .*/gm) ?? [])].join('\n');
}
