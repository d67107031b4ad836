// The chat templates of Hermes and Qwen, in which a model writes each call of a tool in a block of its own.
import { parseTree } from 'jsonc-parser';
import { isObject, type Json, tryParse } from '../../base/json.js';

export function areCalls(value: Json | undefined): boolean {
  const isCall = (call: Json): boolean => isObject(call) && typeof call.name === 'string' && isObject(call.arguments);
  return Array.isArray(value) && value.length > 0 && value.every(isCall);
}

/** The items of a JSON array, each between its tags. Any other text stays as it is. */
export function inBlocks(calls: string): string {
  const items = Array.isArray(tryParse(calls)) ? parseTree(calls)?.children : undefined;
  const blocks = items?.map(
    ({ offset, length }) => `<tool_call>\n${calls.slice(offset, offset + length)}\n</tool_call>`,
  );
  return blocks?.join('\n') ?? calls;
}
