import type { Script } from 'mustfail';

const STEPS = ['build_draft', 'verify_draft', 'deliver_draft'];

/** Calls the three tools in turn, then repeats what their results said. */
export const script: Script = ({ messages }) => {
  const results = messages.filter(({ role }) => role === 'tool').map(({ text }) => text);
  const next = STEPS[results.length];
  if (next) return { toolCalls: [{ name: next }] };
  const said = (word: string): string => (results.join().includes(`"${word}":true`) ? word : `not ${word}`);
  return { text: `The draft was ${said('verified')}. It was ${said('delivered')}.` };
};
