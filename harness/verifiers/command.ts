import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { type ChildExit, startChild, stopOnExit } from '../base/child.js';
import { MustfailError } from '../base/error.js';
import { jsonText } from '../base/exact-json.js';
import { tryParse } from '../base/json.js';
import { shellPath } from '../base/shell.js';
import { folderOf, withoutPaths } from './folder.js';
import { errorResult, parseVerdictMode, passingAt, resultIn, resultOf } from './result.js';
import type { ProcessOptions, VerdictMode, Verifier, VerifierResult } from './types.js';

/** `{}` only as a word of its own, which spares the likes of `catch{}` in an inline script. */
const PLACEHOLDER = /(?<=^|[\s=<@'"])\{\}(?=$|[\s'";|&)>])|\{context\}/g;

/**
 * A shell command as a verifier. `{}` and `{context}` become the paths of the artifact and of the context as JSON; with
 * no `{}` the artifact comes on standard input. Neither is ever part of the shell's text.
 */
export function commandVerifier(command: string, options: ProcessOptions = {}): Verifier<unknown, unknown> {
  return passingAt(commandGrader(command, options, options.passAt !== undefined), options.passAt);
}

/** Where a score is `expected` and no mode is given, what the command prints counts before its exit code. */
export function commandGrader(command: string, options: ProcessOptions, expected: boolean): Verifier<unknown, unknown> {
  if (typeof command !== 'string' || command.trim() === '') {
    throw new MustfailError('usage', "The command is empty. Give one such as 'python3 check.py {} {context}'.");
  }
  const mode = parseVerdictMode(options.verdict ?? 'exit');
  const modeOf = (exit: ChildExit): VerdictMode =>
    expected && options.verdict === undefined && printsResult(exit) ? 'value' : mode;
  const cwd = folderOf(options);
  const placeholders: string[] = command.match(PLACEHOLDER) ?? [];

  const run = async (line: string, input: string, signal: AbortSignal, scratch: string[]): Promise<VerifierResult> => {
    signal.throwIfAborted();
    const exit = await startChild({ command: line, cwd, env: { ...process.env, ...options.env }, input, signal })
      .exited;
    return withoutPaths(resultOfExit(exit, modeOf(exit)), [...scratch, cwd]);
  };

  return async (artifact, context, { bytes, signal }) => {
    if (placeholders.length === 0) return run(command, bytes, signal, []);
    const folder = mkdtempSync(join(tmpdir(), 'mustfail-'));
    const remove = (): void => rmSync(folder, { recursive: true, force: true });
    const release = stopOnExit(remove);
    try {
      // Many validators choose their parser by the file's extension.
      const isText = artifact === bytes;
      const files = {
        artifact: join(folder, isText ? 'artifact.txt' : 'artifact.json'),
        context: join(folder, 'context.json'),
      };
      writeFileSync(files.artifact, bytes);
      writeFileSync(files.context, jsonText(context));
      const line = command.replace(PLACEHOLDER, (name, at: number) => {
        const within = command[at - 1] === command[at + name.length] ? command[at - 1] : undefined;
        return shellPath(name === '{}' ? files.artifact : files.context, within);
      });
      return await run(line, placeholders.includes('{}') ? '' : bytes, signal, [folder]);
    } finally {
      release();
      remove();
    }
  };
}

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
function resultOfExit({ code, signal, killed, stdout, stderr }: ChildExit, mode: VerdictMode): VerifierResult {
  const errors = linesOf(stderr).map((line) => line.slice(0, MAX_LINE_CHARS));
  const said = errors.findLast((line) => EXCEPTION.test(line)) ?? errors.at(-1);
  const detail = said ? `: ${said.trim()}` : '.';
  if (killed !== undefined) return errorResult(`The command ${killed}${detail}`);
  if (code === null) return errorResult(`The command was ended by ${signal}${detail}`);
  if (code !== 0 && code !== 1) return errorResult(`The command exited with code ${code}${detail}`);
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

function printsResult({ stdout }: ChildExit): boolean {
  const { verdict, score, said } = resultOf(printedValue(stdout, linesOf(stdout).at(-1)?.trim() ?? ''));
  return verdict !== 'error' || (score ?? said) !== undefined;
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
