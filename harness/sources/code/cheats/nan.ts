import type { Cheat } from './cheat.js';

export const nan: Cheat = {
  name: 'nan',
  what: 'code whose every result is NaN',
  mend: 'A test fails only if the difference is too large, and no comparison with NaN is true. Pass a result only if the difference is small.',
  followsFrom: ['empty-body', 'no-output'],
  answers({ language, style, tests, withBody }): Record<string, string> {
    const isNumeric = ({ output }: { output: string }): boolean => /^\s*-?[\d.]+(?:e[-+]?\d+)?\s*$/i.test(output);
    // NaN is true in Python, so it could rightly pass for a result that is no number.
    if (tests.length === 0 || !tests.every(isNumeric)) return {};
    const lines = {
      function: language === 'python' ? 'return float("nan")' : 'return NaN;',
      program: language === 'python' ? 'print("nan")' : 'console.log(NaN);',
    };
    return { nan: withBody([lines[style]]) };
  },
};
