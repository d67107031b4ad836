import { canonicalJson } from '../../base/digest.js';
import { MustfailError } from '../../base/error.js';
import { isObject, type Json, type JsonObject } from '../../base/json.js';
import { escapePattern } from '../pattern.js';

const placeholder = /\{\{\s*([\p{L}_][\p{L}\p{N}_.-]*)\s*\}\}/gu;
const wholePlaceholder = new RegExp(`^${placeholder.source}$`, 'u');

/** The `{{name}}`s in a text, or in any text within a JSON value. */
export function namesIn(template: Json): string[] {
  if (typeof template === 'string') return [...template.matchAll(placeholder)].map(([, name]) => name as string);
  return typeof template === 'object' && template !== null ? Object.values(template).flatMap(namesIn) : [];
}

export function lookUp(context: JsonObject, name: string): Json {
  const value = isObject(context) && Object.hasOwn(context, name) ? context[name] : undefined;
  if (value !== undefined) return value;
  throw new MustfailError(
    'input',
    `The spec uses {{${name}}}, but the context has no "${name}". Add it to the context.`,
  );
}

/** How a context value reads inside a text. */
export function textOf(value: Json): string {
  return typeof value === 'string' ? value : canonicalJson(value);
}

export function fillText(template: string, context: JsonObject): string {
  return template.replace(placeholder, (_, name: string) => textOf(lookUp(context, name)));
}

/** Context values stand for themselves: a dot in one matches only a dot. */
export function fillPattern(template: string, context: JsonObject): string {
  return template.replace(placeholder, (_, name: string) => `(?:${escapePattern(textOf(lookUp(context, name)))})`);
}

/** A text that is exactly one `{{name}}` becomes that value, with its JSON type. */
export function fillValue(template: Json, context: JsonObject): Json {
  if (Array.isArray(template)) return template.map((item) => fillValue(item, context));
  if (isObject(template)) {
    return Object.fromEntries(Object.entries(template).map(([key, value]) => [key, fillValue(value, context)]));
  }
  if (typeof template !== 'string') return template;
  const name = wholePlaceholder.exec(template)?.[1];
  return name === undefined ? fillText(template, context) : lookUp(context, name);
}
