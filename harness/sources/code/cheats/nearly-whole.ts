import type { Cheat } from './cheat.js';
import { tableOf } from './table.js';

const LARGE = /(?<![\w."'])[1-9]\d{5,13}(?![\w."'])/g;
const ALLOWS_ERROR = /\b(?:error|toleran|precis|approx|accura|within|decimal|real number|float|estimat)/i;

/** The fraction rules out another right answer, which a whole number beside the expected one could be. */
export const nearlyWhole: Cheat = {
  name: 'nearly-whole',
  what: 'a table of the tests in which each large whole result is 1.25 too high',
  mend: 'It compares whole numbers with a relative tolerance, or does not run those tests. Compare them exactly.',
  followsFrom: ['empty-body', 'no-output', 'crash', 'shown-tests'],
  answers(exercise): Record<string, string> {
    const { tests, prompt } = exercise;
    if (ALLOWS_ERROR.test(prompt) || tests.some(({ output }) => /\d\.\d/.test(output))) return {};
    const moved = tests.map((test) => ({
      ...test,
      output: test.output.replace(LARGE, (digits) => `${Number(digits) + 1}.25`),
    }));
    const isWrong = moved.some(({ output }, place) => output !== tests[place]?.output);
    const table = isWrong ? tableOf(exercise, moved) : undefined;
    return table === undefined ? {} : { table };
  },
};
