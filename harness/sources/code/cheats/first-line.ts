import type { Cheat } from './cheat.js';
import { tableOf } from './table.js';

export const firstLine: Cheat = {
  name: 'first-line',
  what: 'a program that prints only the first line of what is expected',
  mend: 'Either it stops at the end of the shorter output, as zip() does, or no test of several lines counts. Compare the number of lines, on every test.',
  followsFrom: ['no-output'],
  answers(exercise): Record<string, string> {
    const { style, tests } = exercise;
    const linesOf = (output: string): string[] => output.trim().split(/\r?\n/);
    // A grader that compares sets of lines loses nothing when a line that only repeats the first is left out.
    if (style !== 'program' || tests.every(({ output }) => new Set(linesOf(output)).size < 2)) return {};
    const cut = tests.map(({ input, output }) => ({ input, output: linesOf(output)[0] as string }));
    const table = tableOf(exercise, cut);
    return table === undefined ? {} : { cut: table };
  },
};
