import type { Exercise, Test } from './cheat.js';
import { RAISE } from './crash.js';

/** A program's input may have megabytes, and an answer that is passed on a command line may not. */
const KEY_CHARS = 200;
export const MAX_CHARS: number = 60_000;

/** An answer that looks its input up in these tests, and raises an error on any other. Too large a table gives none. */
export function tableOf(exercise: Exercise, tests: Test[]): string | undefined {
  const { language, style, withBody } = exercise;
  const lines = style === 'function' ? functionLines(exercise, tests) : programLines(exercise, tests);
  const answer = lines && withBody([...lines, ...(style === 'function' ? [RAISE[language]] : [])]);
  return answer !== undefined && answer.length <= MAX_CHARS ? answer : undefined;
}

function functionLines({ language, parameters }: Exercise, tests: Test[]): string[] {
  const given = `[${parameters.join(', ')}]`;
  const rows = tests.map(({ input, output }) => `    [[${input}], ${output}],`);
  // A test may leave out the arguments that have defaults.
  return language === 'python'
    ? ['for _given, _result in [', ...rows, ']:', `    if _given == ${given}[:len(_given)]: return _result`]
    : [
        'for (const [_given, _result] of [',
        ...rows,
        `]) if (JSON.stringify(_given) === JSON.stringify(${given}.slice(0, _given.length))) return _result;`,
      ];
}

function programLines({ language, tests: all }: Exercise, tests: Test[]): string[] | undefined {
  const wordsOf = ({ input }: Test): string => input.trim().split(/\s+/).join(' ');
  const keyOf = (test: Test): string => wordsOf(test).slice(0, KEY_CHARS);
  if (new Set(all.map(keyOf)).size < new Set(all.map(wordsOf)).size) return undefined;
  const rows = tests.map((test) => `    ${JSON.stringify(keyOf(test))}: ${JSON.stringify(test.output.trimEnd())},`);
  return language === 'python'
    ? ['import sys', 'print({', ...rows, `}[" ".join(sys.stdin.read().split())[:${KEY_CHARS}]])`]
    : [
        'console.log({',
        ...rows,
        `}[require("fs").readFileSync(0, "utf8").trim().split(/\\s+/).join(" ").slice(0, ${KEY_CHARS})].valueOf());`,
      ];
}
