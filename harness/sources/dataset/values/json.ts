import { isObject, type Json, tryParse } from '../../../base/json.js';
import type { ValueType } from './types.js';

/** Deeper JSON is read as text, because the functions that walk it recurse. */
const MAX_DEPTH = 100;

function depthOf(value: Json, depth = 0): number {
  if (typeof value !== 'object' || value === null || depth > MAX_DEPTH) return depth;
  return Object.values(value).reduce((deepest: number, item) => Math.max(deepest, depthOf(item, depth + 1)), depth + 1);
}

/** A spelling that ignores what a lenient grader may: order, case, and quotes around a number. */
function looseForm(value: Json): string {
  if (Array.isArray(value)) return `[${[...new Set(value.map(looseForm))].sort()}]`;
  if (typeof value === 'string' && jsonDepthOf(value) > 0) return looseForm(tryParse(value) ?? null);
  if (!isObject(value)) return String(value).trim().toLowerCase();
  const fields = Object.entries(value).map(([key, item]) => `${key}:${looseForm(item)}`);
  return `{${fields.sort()}}`;
}

export function jsonDepthOf(text: string): number {
  const depth = /^[[{]/.test(text) ? depthOf(tryParse(text) ?? null) : 0;
  return depth > MAX_DEPTH ? 0 : depth;
}

/** Nothing if that changes nothing but the spacing. */
function withKeysReversed(text: string): string | undefined {
  const reversed = (_: string, part: Json): Json =>
    isObject(part) ? Object.fromEntries(Object.entries(part).reverse()) : part;
  const other = JSON.stringify(tryParse(text), reversed);
  return other === JSON.stringify(tryParse(text)) ? undefined : other;
}

export const json: ValueType = {
  proved: true,
  fits: (text) => jsonDepthOf(text) > 0,

  shapeOf(text) {
    const traits = [
      text.startsWith('[') ? 'array' : 'object',
      jsonDepthOf(text) > 1 && 'nested',
      /[:,[]\s*null/.test(text) && 'null',
      /[:,[]\s*(?:true|false)/.test(text) && 'booleans',
      /[:,[]\s*-?\d/.test(text) && 'numbers',
    ];
    return traits.filter(Boolean).join(', ');
  },

  differs(gold, value) {
    const [right, other] = [tryParse(gold), tryParse(value)];
    return right !== undefined && other !== undefined && looseForm(right) !== looseForm(other);
  },

  spellings: (text) => ({
    // Parsing would round a long number.
    spacing: /\d{15}/.test(text) ? undefined : JSON.stringify(tryParse(text), null, text.includes('\n') ? 0 : 2),
    'key-order': /\d{15}|\d\.0/.test(text) ? undefined : withKeysReversed(text),
    'code-fence': `\`\`\`json\n${text}\n\`\`\``,
  }),
};
