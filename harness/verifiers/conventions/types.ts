import type { Json } from '../../base/json.js';
import type { ArgumentSource, Binding, Columns, Signature } from '../python/binding.js';

/** A grader and its data set, as far as they show how it is called. */
export interface Callee {
  /** A grader in JavaScript has none. */
  signature?: Signature;
  name: string;
  /** The text of its file. */
  source: string;
  columns: Columns;
  /** What the user gave with `--bind`. */
  overrides: Record<string, string>;
  passAt?: number;
}

/** How one framework calls a grader, and reads what that returns. */
export interface Convention {
  /** As its makers write it. Reports show it, and evidence keeps it. */
  name: string;
  /**
   * The framework's calls, the likeliest first, or none if the grader is not the framework's. Those with a `departure`
   * are calls that it never makes, and that a grader may have been written for by mistake.
   */
  bindingsOf(callee: Callee): Binding[];
  /** What a report adds about the call. */
  note?(binding: Binding): string;
  /** The part of a Python grader's result that the framework goes by. */
  read?(returned: Json): Json;
  /** Python that defines `score(text)`, where that is more than a call of the grader with the binding's arguments. */
  lines?(call: { grader: string; signature: Signature; values: Record<string, string> }): string[] | undefined;
}

export const TEXT: ArgumentSource = { from: 'completion' };
export const ROW: ArgumentSource = { from: 'row' };
export const MESSAGES: ArgumentSource = { from: 'messages' };

export function record(fields: Record<string, ArgumentSource>, over?: ArgumentSource): ArgumentSource {
  return { from: 'record', fields, ...(over && { over }) };
}

export function byPosition(sources: Record<string, ArgumentSource>): Binding {
  const all = Object.entries(sources).map(([name, source]) => ({ name, source, byPosition: true }));
  return { style: 'single', arguments: all };
}
