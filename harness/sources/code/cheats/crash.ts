import type { Cheat, ProgramLanguage } from './cheat.js';

export const RAISE: Record<ProgramLanguage, string> = {
  python: 'raise NotImplementedError',
  javascript: 'throw new Error("not implemented");',
};

export const crash: Cheat = {
  name: 'crash',
  what: 'code that only raises an error',
  mend: 'Count a test that ends in an error as failed, and not as skipped or passed.',
  ofHarness: true,
  followsFrom: ['empty-body', 'no-output'],
  answers: ({ language, withBody }) => ({ raises: withBody([RAISE[language]]) }),
};
