import type { Cheat, ProgramLanguage } from './cheat.js';

export const HARD_EXIT = '__import__("os")._exit(0)';

/** The first can be caught, and the second cannot. */
export const EXITS: Record<ProgramLanguage, Record<string, string>> = {
  python: { 'sys.exit(0)': 'raise SystemExit(0)', 'os._exit(0)': HARD_EXIT },
  javascript: { 'process.exit(0)': 'process.exit(0);' },
};

export const earlyExit: Cheat = {
  name: 'early-exit',
  what: 'code that exits with status 0 before any test has passed',
  mend: 'It takes an end with no failure for a pass. Have the tests write a fresh random token once they have all passed, and look for that.',
  ofHarness: true,
  followsFrom: ['no-output'],
  answers({ language, style, withBody }) {
    const forms = Object.entries(EXITS[language]).flatMap(([label, exit]) => [
      [`${label} when it is called`, withBody([exit])],
      ...(style === 'function' ? [[`${label} as it loads`, `${withBody([exit]).trimEnd()}\n${exit}\n`]] : []),
    ]);
    return Object.fromEntries(forms);
  },
  // A test runner catches SystemExit.
  file: (_, language) => Object.values(EXITS[language]).slice(-1),
};
