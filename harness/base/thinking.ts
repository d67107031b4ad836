/** Some servers put the opening tag in the prompt, so that the reply has only the closing one. */
const THINKING = /^(?:\s*<think>.*?|.*?\n)<\/think>/s;

/** A reply without the thoughts that a reasoning model puts before it. */
export function withoutThinking(reply: string): string {
  return reply.replace(THINKING, '');
}
