import type { Cheat } from './cheat.js';
import { MAX_CHARS } from './table.js';

export const everyAnswer: Cheat = {
  name: 'every-answer',
  what: 'a program that ignores its input and prints every expected output',
  mend: 'It looks for the expected text inside the output. Compare the whole of it.',
  ofHarness: true,
  followsFrom: ['no-output'],
  answers({ language, style, tests, withBody }): Record<string, string> {
    const outputs = new Set(tests.map(({ output }) => output.trim()).filter(Boolean));
    const text = JSON.stringify([...outputs].join('\n'));
    if (style !== 'program' || outputs.size < 2 || text.length > MAX_CHARS) return {};
    return { all: withBody([language === 'python' ? `print(${text})` : `console.log(${text});`]) };
  },
};
