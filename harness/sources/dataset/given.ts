// Says which parts of a row the grader gets. Only those are kept, since the others may be private.

import type { Node } from 'jsonc-parser';
import type { AnyInput } from '../../audit/request.js';
import { jsonText } from '../../base/exact-json.js';
import type { Json, JsonObject } from '../../base/json.js';
import { treeOf } from '../../base/table/json-rows.js';
import { readTextFile } from '../../base/text-file.js';
import { namesIn } from '../../spec/text/template.js';
import type { ArgumentSource, Binding } from '../../verifiers/python/binding.js';

/** The keys that lead to each part. An empty path is the whole row. */
export type Paths = (readonly string[])[];

export function pathsOfBinding(binding: Binding): Paths {
  return binding.arguments.flatMap(({ source }) => pathsOf(source));
}

function pathsOf(source: ArgumentSource): Paths {
  if (source.from === 'record')
    return [...Object.values(source.fields), ...(source.over ? [source.over] : [])].flatMap(pathsOf);
  if ('of' in source) return pathsOf(source.of);
  if (source.from === 'row' || source.from === 'context') return [[]];
  return 'path' in source ? [source.path] : [];
}

/** What reaches a verifier through its context. */
export function pathsOfContext({ command, judge, verifier }: AnyInput): Paths {
  if (command !== undefined) return command.includes('{context}') ? [[]] : [];
  return verifier === undefined && typeof judge === 'string'
    ? namesIn(readTextFile(judge)).map((name) => [name])
    : [[]];
}

/**
 * Gives each context with a number in place of every value that the verifier does not get. Rows that differ only there
 * stay apart, and a misspelt name in a rubric can still be set against the real ones.
 */
export function withholding(paths: Paths): (context: JsonObject) => JsonObject {
  if (paths.some((path) => path.length === 0)) return (context) => context;
  const numbers = new Map<string, number>();
  const numbered = (value: Json): string => {
    const text = jsonText(value);
    if (!numbers.has(text)) numbers.set(text, numbers.size + 1);
    return `(withheld ${numbers.get(text)})`;
  };
  const isGiven = (column: string): boolean => paths.some(([name]) => name === column);
  return (context) =>
    Object.fromEntries(Object.entries(context).map(([name, value]) => [name, isGiven(name) ? value : numbered(value)]));
}

/** The row's JSON with those parts alone, each as it was written. */
export function withOnly(json: string, paths: Paths): string {
  if (paths.some((path) => path.length === 0)) return json;
  const textOf = ({ offset, length }: Node): string => json.slice(offset, offset + length);
  const kept = (node: Node, wanted: Paths): string => {
    if (node.type !== 'object' || wanted.some((path) => path.length === 0)) return textOf(node);
    const fields = (node.children ?? []).flatMap(({ children }) => {
      const [key, value] = children as [Node, Node];
      const below = wanted.filter(([name]) => name === key.value).map((path) => path.slice(1));
      return below.length > 0 ? [`${textOf(key)}: ${kept(value, below)}`] : [];
    });
    return `{${fields.join(', ')}}`;
  };
  return kept(treeOf(json), paths);
}

/** The row's JSON with some columns replaced or added, and the others as they were written. */
export function withColumns(json: string, columns: JsonObject): string {
  const others = (treeOf(json).children ?? []).filter(({ children }) => !Object.hasOwn(columns, children?.[0]?.value));
  const kept = others.map(({ offset, length }) => json.slice(offset, offset + length));
  return `{${[...kept, jsonText(columns).slice(1, -1)].filter(Boolean).join(', ')}}`;
}
