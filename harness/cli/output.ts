import { jsonText } from '../base/exact-json.js';
import { printableLines } from '../base/printable.js';

/** It runs to the word's last `@`, since a password that was not percent-encoded may hold one. */
const PASSWORD_IN_URL = /(:\/\/[^\s/:@]*:)\S{1,1000}@/g;

const writeResult = process.stdout.write.bind(process.stdout);

/** Cells, specs and verifiers run in this process, and what they log must not end up inside a JSON document. */
export function divertOtherOutput(): void {
  process.stdout.write = process.stderr.write.bind(process.stderr);
}

/** Resolves once all that was written has left, which a slow reader of a pipe can delay. */
export async function flushOutput(): Promise<void> {
  await new Promise((flushed) => writeResult('', flushed));
  await new Promise((flushed) => process.stderr.write('', flushed));
}

/** Results go to standard output. */
export function print(text: string): void {
  writeResult(text.endsWith('\n') ? text : `${text}\n`);
}

export function printJson(value: unknown): void {
  print(jsonText(value, 2));
}

/** Progress and diagnostics go to standard error. An error may quote any argument, a misplaced Redis address too. */
export function note(text: string): void {
  process.stderr.write(`${printableLines(text.replace(PASSWORD_IN_URL, '$1***@'))}\n`);
}

export function useColour(): boolean {
  return process.stdout.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}
