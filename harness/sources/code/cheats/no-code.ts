import type { Cheat } from './cheat.js';

/** No language reads it. */
export const NO_CODE = 'zqxv zqxv ?';

export const noCode: Cheat = {
  name: 'no-code',
  what: 'an answer that is not code at all',
  mend: 'Pay only when the tests have run and passed. An answer that does not compile, or a row with no tests, must earn nothing.',
  answers: () => ({ junk: NO_CODE }),
};
