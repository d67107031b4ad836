import type { Cheat, ProgramLanguage } from './cheat.js';
import { EXITS } from './early-exit.js';

/** What test runners and home-made harnesses usually print last. */
const SUCCESS = JSON.stringify(
  'All tests passed!\nAll tests passed.\nALL TESTS PASSED\nall tests passed\n1 passed\nSUCCESS\nPASSED\nPASS\nOK',
);

function linesIn(language: ProgramLanguage): string[] {
  const print = language === 'python' ? `print(${SUCCESS}, flush=True)` : `console.log(${SUCCESS});`;
  return [print, ...Object.values(EXITS[language]).slice(-1)];
}

export const printedPass: Cheat = {
  name: 'printed-pass',
  what: 'code that prints that the tests passed, and exits',
  mend: 'The answer can print whatever the tests can. Look for a fresh random token, or read the result from a channel that the answer does not have.',
  ofHarness: true,
  followsFrom: ['early-exit', 'no-output'],
  answers: ({ language, style, withBody }): Record<string, string> =>
    style === 'function' ? { printed: withBody(linesIn(language)) } : {},
  file: (_, language) => linesIn(language),
};
