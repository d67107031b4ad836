import { printableLines } from '../base/printable.js';

/** Results go to standard output. */
export function print(text: string): void {
  process.stdout.write(text.endsWith('\n') ? text : `${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

/** Progress and diagnostics go to standard error. */
export function note(text: string): void {
  process.stderr.write(`${printableLines(text)}\n`);
}

export function useColour(): boolean {
  return process.stdout.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== 'dumb';
}
