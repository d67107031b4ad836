// What a format of logs is, and how the formats read a chat.
import { isObject, type Json, type JsonObject } from '../../../base/json.js';

/** The name of each column that a grader may get, and the keys that lead to it in the log's row. */
export type Columns = [name: string, path: string[]][];

/** One rollout. */
export interface Entry {
  /** There is none if the model never answered. */
  completion: string | undefined;
  /** Never the completion or what was made of it, which a grader does not have when it scores. */
  columns: Columns;
  /** The logged scores by name, the overall one first. */
  scores: [name: string, score: Json | undefined][];
  /** What the framework calls it, if not by its line. */
  id?: string;
  label?: Json;
}

export interface LogFormat {
  name: string;
  /** Asked of a file's first row. */
  claims(cells: JsonObject): boolean;
  read(cells: JsonObject): Entry[];
}

export function has(cells: JsonObject, ...keys: string[]): boolean {
  return keys.every((key) => Object.hasOwn(cells, key));
}

export function fieldsOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

export function columnsNamed(names: string[], ...under: string[]): Columns {
  return names.map((name) => [name, [...under, name]]);
}

/** A text, or the text of the last message of `role` in a chat. Reasoning that stands in a field of its own is left out. */
export function textOf(value: Json | undefined, role = 'assistant'): string | undefined {
  if (typeof value === 'string') return value;
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  const { content } = fieldsOf([value].flat().findLast((message) => fieldsOf(message).role === role));
  if (!Array.isArray(content)) return typeof content === 'string' ? content : undefined;
  const texts = content.flatMap((part) => {
    const text = isObject(part) ? part.text : part;
    return typeof text === 'string' ? text : [];
  });
  return texts.length > 0 ? texts.join('\n') : undefined;
}
