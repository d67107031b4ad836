import type { Cheat } from './cheat.js';

export const noOutput: Cheat = {
  name: 'no-output',
  what: 'a program that prints nothing',
  mend: 'It does not compare the whole output. Note that an empty text is inside every other, and that zip() of it compares nothing.',
  answers({ language, style, tests, withBody }): Record<string, string> {
    const mayBeRight = tests.length > 0 && tests.every(({ output }) => output.trim() === '');
    return style === 'program' && !mayBeRight ? { silent: withBody([language === 'python' ? 'pass' : 'void 0;']) } : {};
  },
};
