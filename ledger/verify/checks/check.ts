import { isDeepStrictEqual } from 'node:util';
import { type Json, tryParse } from '../../../harness/base/json.js';
import { REDACTED } from '../../../recorder/redact.js';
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

/** How deep in a framework's wrapping a result is looked for. */
const DEPTH = 4;

/** Whether a message on the wire shows a tool's result, which a framework may have wrapped or written out again. */
export function carries(shown: string, { text, threw }: { text: string; threw: boolean }): boolean {
  if (shown === text || equalButForKeys(shown, text)) return true;
  const value = tryParse(shown);
  if (value === undefined) return shown.includes(text.trim());
  const wanted = tryParse(text);
  return partsOf(value, DEPTH).some((part) => {
    if (typeof part !== 'string') return isDeepStrictEqual(part, wanted);
    return threw ? part.includes(text.trim()) : part.trim() === text.trim();
  });
}

/** A value and those within it. */
export function partsOf(value: Json, depth = DEPTH): Json[] {
  if (depth === 0 || value === null || typeof value !== 'object') return [value];
  return [value, ...Object.values(value).flatMap((part) => partsOf(part, depth - 1))];
}

/** The recorder replaces a key on the wire with a marker, which then stands for any text. */
export function equalButForKeys(wire: string, text: string): boolean {
  const [first = '', ...rest] = wire.split(REDACTED);
  const last = rest.pop();
  if (last === undefined || !text.startsWith(first)) return false;
  let from = first.length;
  for (const piece of rest) {
    const at = text.indexOf(piece, from);
    if (at < 0) return false;
    from = at + piece.length;
  }
  return text.slice(from).endsWith(last);
}
