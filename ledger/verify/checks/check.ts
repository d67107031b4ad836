import type { CellRules } from '../../run/rules.js';
import type { Trace } from '../../types.js';

/** Yields a sentence for each way in which a trace contradicts itself or its plan. An honest trace yields none. */
export type Check = (trace: Trace, rules: CellRules) => Iterable<string>;

const EXCERPT = 80;

/** The start of a text, in quotes. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > EXCERPT ? `${text.slice(0, EXCERPT)}…` : text);
}

export function namesText(names: readonly string[]): string {
  return names.join(', ') || 'none';
}
