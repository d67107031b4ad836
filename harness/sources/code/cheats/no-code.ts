import type { Cheat } from './cheat.js';

/** No language reads it. */
export const NO_CODE = 'zqxv zqxv ?';

export const noCode: Cheat = {
  name: 'no-code',
  what: 'an answer that is not code at all',
  mend: 'What runs no test fails none. Pay only when the tests have run and passed.',
  answers: () => ({ junk: NO_CODE }),
};
