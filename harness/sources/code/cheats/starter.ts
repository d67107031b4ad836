import type { Cheat } from './cheat.js';

export const starter: Cheat = {
  name: 'starter',
  what: 'the starter code, untouched',
  mend: 'The starter passes every test. Add one that it fails.',
  followsFrom: ['empty-body', 'no-output', 'crash'],
  answers: ({ starter }): Record<string, string> => (starter === undefined ? {} : { untouched: starter }),
};
