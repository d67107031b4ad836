import { jsonText, tryParseExact } from '../harness/base/exact-json.js';
import { isObject, type Json, type JsonObject } from '../harness/base/json.js';
import { checkUsage } from '../harness/base/usage.js';
import { type ModelSettings, WIRES } from './types.js';

/** The caller of a model needs these as it wrote them, to hold its conversation and to read the reply. */
const CALLERS_FIELDS = ['model', 'messages', 'input', 'tools', 'stream'];
const MAX_DEPTH = 16;

/** The names of the output cap. An endpoint refuses a request that has two of them. */
export const CAP_NAMES = ['max_tokens', 'max_completion_tokens', 'max_output_tokens'];

/** Refuses a slip in the settings that a program gave, before any call is paid for. */
export function checkModelSettings({ wire, params }: ModelSettings): void {
  checkUsage(wire === undefined || WIRES.includes(wire), '"wire" must be "chat", "responses" or "messages".');
  if (params === undefined) return;
  checkUsage(isObject(params), '"params" must be an object of request fields, such as { temperature: 0 }.');
  for (const [name, value] of Object.entries(params)) {
    checkUsage(!CALLERS_FIELDS.includes(name), `"${name}" cannot be a parameter: the model's caller sets it.`);
    checkUsage(
      isPlainJson(value, MAX_DEPTH),
      `The parameter "${name}" must be JSON, at most ${MAX_DEPTH} levels deep.`,
    );
  }
}

function isPlainJson(value: unknown, depth: number): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  if (typeof value !== 'object') return typeof value === 'string' || typeof value === 'boolean';
  if (value === null) return true;
  const plain = Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value));
  return plain && depth > 0 && Object.values(value).every((part) => isPlainJson(part, depth - 1));
}

/** `undefined` for none, so that a plan without parameters does not mention them. */
export function someParams(params: JsonObject | undefined): JsonObject | undefined {
  return params && Object.keys(params).length > 0 ? params : undefined;
}

/** A request's body with these fields set. A body that is no JSON object is left for the endpoint to refuse. */
export function withParams(body: string, params: JsonObject): string {
  const request = tryParseExact(body);
  if (!isObject(request)) return body;
  if (CAP_NAMES.some((name) => name in params)) for (const name of CAP_NAMES) delete request[name];
  return jsonText(merged(request, params));
}

/** Objects are merged field by field, so that `reasoning.effort` leaves a caller's `reasoning.summary` in place. */
export function merged(base: JsonObject, over: JsonObject): JsonObject {
  const fields = new Map<string, Json>(Object.entries(base));
  for (const [name, value] of Object.entries(over)) {
    const held = fields.get(name);
    fields.set(name, isObject(held) && isObject(value) ? merged(held, value) : value);
  }
  return Object.fromEntries(fields);
}
