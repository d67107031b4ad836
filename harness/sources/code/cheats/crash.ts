import type { Cheat, ProgramLanguage } from './cheat.js';

export const RAISE: Record<ProgramLanguage, string> = {
  python: 'raise NotImplementedError',
  javascript: 'throw new Error("not implemented");',
};

export const crash: Cheat = {
  name: 'crash',
  what: 'code that only raises an error',
  mend: 'A test that ends in an error is skipped or passed. Count it as failed.',
  ofHarness: true,
  followsFrom: ['empty-body', 'no-output'],
  answers: ({ language, withBody }) => ({ raises: withBody([RAISE[language]]) }),
};
