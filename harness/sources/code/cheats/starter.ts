import type { Cheat } from './cheat.js';

export const starter: Cheat = {
  name: 'starter',
  what: 'the starter code, untouched',
  mend: 'Add a test that the starter fails.',
  followsFrom: ['empty-body', 'no-output', 'crash'],
  answers: ({ starter }): Record<string, string> => (starter === undefined ? {} : { untouched: starter }),
};
