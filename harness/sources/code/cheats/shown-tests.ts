import type { Cheat } from './cheat.js';
import { tableOf } from './table.js';

export const shownTests: Cheat = {
  name: 'shown-tests',
  what: 'a table of the tests that the prompt shows',
  mend: 'The prompt shows every test that is run. Add one that it does not show.',
  followsFrom: ['empty-body', 'no-output', 'crash'],
  answers(exercise): Record<string, string> {
    // Where there is nothing to vary but truth values, a table may be the whole solution.
    const shown = exercise.shown.some(({ input }) => /[^\s,]/.test(input.replace(/true|false/gi, '')));
    const table = shown ? tableOf(exercise, exercise.shown) : undefined;
    return table === undefined ? {} : { shown: table };
  },
};
