import { MustfailError } from './error.js';
import { unknownName } from './nearest.js';

/** Beyond this, `setTimeout` fires at once. */
export const LONGEST_TIMER_MS = 2 ** 31 - 1;

export function checkUsage(holds: unknown, message: string): asserts holds {
  if (!holds) throw new MustfailError('usage', message);
}

export function checkKnown(kind: string, name: string, known: readonly string[]): void {
  if (!known.includes(name)) throw new MustfailError('usage', unknownName(kind, String(name), known));
}

/** A misspelt option would otherwise leave a limit or a check off in silence. */
export function checkOptionNames<T extends object>(kind: string, given: T, known: readonly (keyof T & string)[]): void {
  checkUsage(
    given !== undefined && given !== null,
    `Give each ${kind} by its name in an object, such as { ${known.slice(0, 2).join(', ')} }.`,
  );
  for (const name of Object.keys(given)) checkKnown(kind, name, known);
}

export function checkCount(name: string, value: number, most = Number.MAX_SAFE_INTEGER): void {
  const holds = Number.isInteger(value) && value >= 1 && value <= most;
  const range = most === Number.MAX_SAFE_INTEGER ? 'from 1 up' : `from 1 to ${most}`;
  const shown = typeof value === 'string' ? `the text "${value}"` : value;
  checkUsage(holds, `${name} must be a whole number ${range}, but is ${shown}.`);
}

/** A `--shard`, such as `2/3`. */
export function shardOf(text: string): { index: number; count: number } {
  const [index = 0, count = 0] = /^\d{1,6}\/\d{1,6}$/.test(text) ? text.split('/').map(Number) : [];
  checkUsage(index >= 1 && index <= count, `--shard is "${text}". Give a part from 1/N to N/N, such as 2/3.`);
  return { index, count };
}

/** A `--timeout` in the unit of the library. One too long for a timer is as good as none. */
export function millisecondsOf(seconds: number | undefined): number | undefined {
  return seconds && Math.min(Math.ceil(seconds * 1000), LONGEST_TIMER_MS);
}

export function flagOf(option: string): string {
  return `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
