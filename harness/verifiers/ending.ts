import { stripVTControlCharacters } from 'node:util';
import { tryParse } from '../base/json.js';
import { errorResult, resultOf } from './result.js';
import type { Ending } from './shell.js';
import type { VerdictMode, VerifierResult } from './types.js';
import { resultIn } from './verdict-mode.js';

/** Python, a Python file that does not compile, Node and the JVM, and Ruby: all exit 1 when they crash. */
const STACK_TRACE = [
  /^Traceback \(most recent call last\):/,
  /^ {2}File ".+", line \d+/,
  /^\s+at \S.*:\d+\)?(?: \{)?$/,
  /^Node\.js v\d+\.\d+/,
  /^\S+\.rb:\d+:in /,
];
const EXCEPTION = /^[\w.$]*(?:Error|Exception)\b/;
const PRINTED_FAIL = 'A fail on standard output, with exit 0. To read what it prints, give --verdict value.';
const MAX_LINE_CHARS = 1000;

/** The verdict in the way a command ended. */
export function resultOfEnding({ code, signal, stdout, stderr }: Ending, mode: VerdictMode): VerifierResult {
  const errors = linesOf(stderr).map((line) => line.slice(0, MAX_LINE_CHARS));
  const said = errors.findLast((line) => EXCEPTION.test(line)) ?? errors.at(-1);
  const detail = said ? `: ${said.trim()}` : '.';
  if (code === null) return errorResult(`The command was ended by ${signal}${detail}`);
  if (code > 1) return errorResult(`The command exited with code ${code}${detail}`);
  const crashed = code === 1 && errors.some((line) => STACK_TRACE.some((pattern) => pattern.test(line)));
  if (crashed && mode !== 'throws') return errorResult(`The command crashed${detail}`);

  const lastLine = linesOf(stdout).at(-1)?.trim();
  if (mode === 'exit' || mode === 'throws') {
    if (code === 1) return resultOf({ verdict: 'fail', reason: said ?? lastLine });
    const printedFail = lastLine !== undefined && resultOf(printedValue(stdout, lastLine)).verdict === 'fail';
    return { verdict: 'pass', ...(printedFail && { reason: PRINTED_FAIL }) };
  }
  if (lastLine === undefined) return errorResult(`The command printed no verdict${detail}`);
  const result = resultIn(printedValue(stdout, lastLine), mode);
  return code === 1 && result.verdict === 'pass' ? errorResult('The command printed a pass but exited 1.') : result;
}

/** All of the output if that is JSON, or else its last line, so that a command may log before it answers. */
function printedValue(stdout: string, lastLine: string): unknown {
  const word = /^(true|false)$/i.test(lastLine) ? lastLine.toLowerCase() : lastLine;
  return tryParse(stdout.trim()) ?? tryParse(word) ?? word;
}

function linesOf(text: string): string[] {
  return stripVTControlCharacters(text)
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '');
}
