import { isObject, type Json, type JsonObject } from '../../harness/base/json.js';

// Endpoints send anything, so a field of the wrong type reads as an absent one.
type Field = Json | undefined;

export function object(value: Field): JsonObject {
  return isObject(value) ? value : {};
}

export function objects(value: Field): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

export function string(value: Field): string {
  return typeof value === 'string' ? value : '';
}

export function amount(value: Field): number | null {
  return typeof value === 'number' && value >= 0 && Number.isFinite(value) ? value : null;
}

/** Content is a string or a list of parts, of which only those with text count. */
export function contentText(content: Field): string {
  if (typeof content === 'string') return content;
  return objects(content).reduce((text, part) => text + string(part.text), '');
}

/** Arguments are a string of JSON on most endpoints, and the value itself on some. */
export function argumentsText(value: Field): string {
  return typeof value === 'string' ? value : value === undefined || value === null ? '' : JSON.stringify(value);
}

export function errorOf(error: Field): string | null {
  if (!error) return null;
  return string(error) || string(object(error).message) || JSON.stringify(error);
}
