import { type ChildExit, type ChildOptions, howItEnded, startChild } from '../base/child.js';

/** Runs a command that should succeed at once. It gives what the command printed, or else the reason why it failed. */
export async function probe(options: ChildOptions): Promise<{ stdout: string; failure?: string }> {
  const exit = await startChild({ timeoutMs: 60_000, ...options }).exited;
  return { stdout: exit.stdout, failure: exit.code === 0 ? undefined : lastWords(exit) };
}

export function lastWords(exit: ChildExit): string {
  const line = exit.stderr.trim().split('\n').at(-1);
  return (exit.killed === undefined && line ? line : `it ${howItEnded(exit)}`).replace(/\.$/, '');
}
