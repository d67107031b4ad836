// BFCL's keys, as `simple_function_checker` and `dict_checker` of bfcl-eval 2026.3 read them. A key is a list of calls,
// each `{ function: { argument: [allowed values] } }`, where "" allows an argument to be left out.
import { type Node, parseTree } from 'jsonc-parser';
import { isObject, type Json, tryParse } from '../../base/json.js';

/** How a model may be asked to write one call as JSON. */
export type Write = (name: string, args: string) => string;

export const byFunction: Write = (name, args) => `{${name}: ${args}}`;
export const byName: Write = (name, args) => `{"name": ${name}, "arguments": ${args}}`;

export function isKey(value: Json | undefined): boolean {
  const isCall = (call: Json): boolean => {
    const [args, other] = isObject(call) ? Object.values(call) : [];
    return other === undefined && isObject(args) && Object.values(args).every(Array.isArray);
  };
  return Array.isArray(value) && value.length > 0 && value.every(isCall);
}

/** The calls with the first allowed value of each argument, and then with each other choice in one place. */
export function allowedBy(key: string, write: Write): string[] {
  const textOf = ({ offset, length }: Node): string => key.slice(offset, offset + length);
  const writingsOf = (node: Node): string[] => {
    const { type, children = [] } = node;
    if (type === 'array') return varied(children.map(writingsOf), (items) => `[${items}]`);
    if (type !== 'object') return [textOf(node)];
    const fields = children.map((property) => {
      const [name, allowed] = property.children as [Node, Node];
      const values = allowed.type === 'array' ? (allowed.children ?? []) : [allowed];
      const given = values.filter(({ value }) => value !== '').flatMap(writingsOf);
      const absent = given.length === 0 || values.some(({ value }) => value === '') ? [''] : [];
      return [...given.map((value) => `${textOf(name)}: ${value}`), ...absent];
    });
    return varied(fields, (items) => `{${items}}`);
  };
  const calls = (isKey(tryParse(key)) ? (parseTree(key)?.children ?? []) : []).map((call) => {
    const [name, args] = (call.children as [Node])[0].children as [Node, Node];
    return writingsOf(args).map((written) => write(textOf(name), written));
  });
  return calls.length > 0 ? varied(calls, (items) => `[${items}]`) : [];
}

function varied(parts: string[][], wrap: (items: string) => string): string[] {
  const firsts = parts.map(([first = '']) => first);
  const others = parts.flatMap((choices, place) => choices.slice(1).map((choice) => firsts.with(place, choice)));
  return [firsts, ...others].map((items) => wrap(items.filter(Boolean).join(', ')));
}

/** Calls that `byFunction` wrote, as BFCL's prompt asks for them: `[area(base=10)]`. Any other text stays as it is. */
export function inPython(calls: string): string {
  const tree = tryParse(calls) === undefined ? undefined : parseTree(calls);
  const pairsOf = (node?: Node): [Node, Node][] =>
    node?.type === 'object' ? (node.children ?? []).map(({ children }) => children as [Node, Node]) : [];
  const literal = (node: Node): string => {
    if (node.type === 'array') return `[${node.children?.map(literal).join(', ')}]`;
    if (node.type === 'object')
      return `{${pairsOf(node)
        .map((pair) => pair.map(literal).join(': '))
        .join(', ')}}`;
    const written = calls.slice(node.offset, node.offset + node.length);
    return { true: 'True', false: 'False', null: 'None' }[written] ?? written;
  };
  if (tree?.type !== 'array') return calls;
  const written = (tree.children ?? []).flatMap(pairsOf).map(([name, args]) => {
    const given = pairsOf(args).map(([key, value]) => `${key.value}=${literal(value)}`);
    return `${name.value}(${given.join(', ')})`;
  });
  return `[${written.join(', ')}]`;
}
