// Finds a hook's function in JavaScript or TypeScript, and writes the file's source again with the hook in it.
import { parse } from '@babel/parser';
import type * as Syntax from '@babel/types';
import type { Hook, ParameterPath, Problem } from '../protocol.js';
import type { Definition } from '../self-checking.js';
import type { Shape } from './calls.js';

type Node = Syntax.Node;

/** A statement or member that gives a name a value. `definition` is absent if that is no function written there. */
interface Binding {
  name: string;
  /** How many objects and functions with no name lie around it. */
  depth: number;
  node: Node;
  parent: Node;
  value?: Node | null;
  definition?: Syntax.Function;
}

interface Edit {
  start: number;
  end: number;
  text: string;
}

const FUNCTION = /^(FunctionDeclaration|(Arrow)?FunctionExpression|(Object|Class|ClassPrivate)Method)$/;
const RETURNS_PROMISE = /^:\s*Promise\b|(return|=>)\s+(new Promise|Promise\.|fetch\()|\.then\(/;
/** A callback is known by its name, since any other function that a sink is given could be the one that really sends. */
const ERROR_FIRST = /^_?(cb|callback|done)$/i;
const ON_SUCCESS = /^_?(resolve|on(Success|Sent|Done|Completed?|Delivered)|success(Cb|Callback))$/i;

/**
 * The function stays where it is, and only its body moves, into an arrow that the hook may call. So every alias,
 * export and call from its own module meets the hook, and no line moves.
 */
export function rewrite(source: string, hooks: Hook[], refuse: (hook: Hook, problem: Problem) => never): string {
  const bindings = bindingsOf(source, hooks[0]?.file ?? '');
  const edits = hooks.flatMap((hook) => {
    const fail = (problem: Problem): never => refuse(hook, problem);
    return definitions(bindings, hook.name, fail).flatMap((definition) => [
      ...editsOf(source, definition, hook, fail),
      ...(hook.blocked ? guardOf(bindings, definition, hook) : []),
    ]);
  });
  return edits
    .sort((a, b) => b.start - a.start)
    .reduce((text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end), source);
}

/** The functions of a file, or none if it cannot be parsed. */
export function definitionsIn(source: string, file: string): Definition[] {
  try {
    return bindingsOf(source, file).flatMap(({ name, definition }) =>
      definition ? [{ name, body: source.slice(Number(definition.body.start), Number(definition.body.end)) }] : [],
    );
  } catch (error) {
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}

function bindingsOf(source: string, file: string): Binding[] {
  const { program } = parse(source, {
    sourceType: 'unambiguous',
    errorRecovery: true,
    allowAwaitOutsideFunction: true,
    plugins: ['decorators-legacy', ...(/\.[cm]?tsx?$/.test(file) ? (['typescript'] as const) : []), ...jsx(file)],
  });
  return [...bindingsIn(program, '', 0)];
}

function jsx(file: string): 'jsx'[] {
  return /\.[cm]?ts$/.test(file) ? [] : ['jsx'];
}

/** Every definition of the name. A name may leave out the classes, objects and functions around it. */
function definitions(bindings: Binding[], name: string, fail: (problem: Problem) => never): Syntax.Function[] {
  const functions = [...new Set(bindings.filter(({ definition }) => definition).map((binding) => binding.name))];
  const longer = functions.filter((known) => known.endsWith(`.${name}`));
  const exact = bindings.some((binding) => binding.name === name && (binding.depth === 0 || longer.length === 0));
  const isAmbiguous = !exact && (longer.length !== 1 || functions.includes(name));
  const namesakes = isAmbiguous ? [] : bindings.filter((binding) => binding.name === (exact ? name : longer[0]));
  // In `run({ send: (text) => approved && send(text) })` the tool is not the function that it calls.
  const found = namesakes.filter(({ depth }) => namesakes.every((other) => other.depth >= depth));
  if (found.length === 0) fail({ problem: 'name', known: longer.length > 0 ? longer : functions });
  const defined = found.flatMap(({ definition }) => definition ?? []);
  // `exports.send = send` and `send = retry(send)` lead to the hooked function. Any other value might not.
  const isOwn = (value: Node | null | undefined): boolean =>
    value?.type === 'CallExpression' ? value.arguments.some(isOwn) : keyOf(value) === name.split('.').at(-1);
  const alias = found.find(({ definition, value }) => !definition && !(defined.length > 0 && isOwn(value)));
  return alias ? fail({ problem: 'alias', line: alias.node.loc?.start.line ?? 0 }) : [...new Set(defined)];
}

function* bindingsIn(scope: Node, prefix: string, depth: number): Generator<Binding> {
  for (const node of childrenOf(scope)) {
    const [key, value] = bindingOf(node);
    // What is taken out of another value, as from `require`, is defined elsewhere.
    if (node.type === 'VariableDeclarator' && node.id.type === 'ObjectPattern') {
      for (const [taken] of namesIn(node.id, [])) yield { name: prefix + taken, depth, node, parent: scope };
    }
    const name = key === undefined ? undefined : prefix + key;
    if (name) yield { name, depth, node, parent: scope, value, definition: value ? functionIn(value) : undefined };
    const isScope = !name && (FUNCTION.test(node.type) || node.type === 'ObjectExpression');
    yield* bindingsIn(node, name ? `${name}.` : prefix, depth + Number(isScope));
  }
}

function bindingOf(node: Node): [name?: string, value?: Node | null] {
  switch (node.type) {
    case 'FunctionDeclaration':
    case 'ClassDeclaration':
      return [keyOf(node.id), node];
    case 'ClassMethod':
    case 'ClassPrivateMethod':
    case 'ObjectMethod':
      return node.kind === 'method' ? [keyOf(node.key), node] : [];
    case 'ClassProperty':
    case 'ClassPrivateProperty':
    case 'ObjectProperty':
      return node.value ? [keyOf(node.key), node.value] : [];
    case 'VariableDeclarator':
      return node.init ? [keyOf(node.id), node.init] : [];
    case 'AssignmentExpression':
      return [assignedName(node.left), node.right];
    case 'ExportDefaultDeclaration':
      return 'id' in node.declaration && node.declaration.id ? [] : ['default', node.declaration];
    case 'ImportSpecifier':
    case 'ImportDefaultSpecifier':
      return [node.local.name];
    default:
      return [];
  }
}

function assignedName(target: Node): string | undefined {
  const steps = (node: Node): (string | undefined)[] =>
    node.type === 'MemberExpression' ? [...steps(node.object), keyOf(node.property)] : [keyOf(node)];
  const named = steps(target).filter((step) => step && !['module', 'exports', 'prototype'].includes(step));
  return named.join('.') || undefined;
}

function keyOf(node: Node | null | undefined): string | undefined {
  if (node?.type === 'PrivateName') return node.id.name;
  return node?.type === 'Identifier' ? node.name : node?.type === 'StringLiteral' ? node.value : undefined;
}

/** A function, or the one function that a wrapper is given, as in `retry(async () => {})` or `tool({ execute() {} })`. */
function functionIn(node: Node, wrapped = false): Syntax.Function | undefined {
  if (FUNCTION.test(node.type)) return node as Syntax.Function;
  if (node.type === 'TSAsExpression' || node.type === 'TSSatisfiesExpression') return functionIn(node.expression);
  if (node.type === 'ObjectProperty') return FUNCTION.test(node.value.type) ? functionIn(node.value) : undefined;
  const isCall = node.type === 'CallExpression' || node.type === 'NewExpression';
  const parts: Node[] = isCall ? node.arguments : wrapped && node.type === 'ObjectExpression' ? node.properties : [];
  // In `retry(send, { onError() {} })` the work is done by a function that is only named here.
  if (parts[0]?.type === 'Identifier' || parts[0]?.type === 'MemberExpression') return undefined;
  const runs = (part: Node): boolean =>
    'key' in part && /^(execute|func|run|handler|callback)$/.test(`${keyOf(part.key)}`);
  const found = parts.filter((part) => isCall || runs(part)).flatMap((part) => functionIn(part, true) ?? []);
  return found.length === 1 ? found[0] : undefined;
}

function editsOf(source: string, definition: Syntax.Function, hook: Hook, fail: (problem: Problem) => never): Edit[] {
  if (definition.generator && !hook.answers) fail({ problem: 'generator' });
  const textOf = ({ start, end }: Node): string => source.slice(Number(start), Number(end));
  const parameters = definition.params.filter((parameter) => keyOf(parameter) !== 'this');
  const targets = parameters.map((each) =>
    each.type === 'AssignmentPattern' ? each.left : each.type === 'RestElement' ? each.argument : each,
  );
  if (hook.takesOne && targets.length > 1) {
    fail({ problem: 'several', known: targets.map((target, index) => keyOf(target) ?? String(index)) });
  }
  // A pattern moves to the arrow, so that the hook sees the whole argument and can hand on another.
  const outer = targets.map((target, index) => keyOf(target) ?? `__mustfail${index}`);
  const inner = targets.map((target) => keyOf(target) ?? textOf(target).replace(/\/\/.*|\s+/g, ' '));
  const renames = targets.flatMap((target, index) => {
    const text = outer[index] + textOf(target).replace(/[^\n]/g, '');
    return keyOf(target) ? [] : [{ start: Number(target.start), end: Number(target.end), text }];
  });

  const readsThis = hook.reads.some(([first]) => first === 'this');
  const { body, returnType } = definition;
  const shape: Shape = {
    paths: hook.reads.map((path) => pathTo(path, parameters, targets, fail)),
    promises: Boolean(definition.async) || (hook.blocked && RETURNS_PROMISE.test(textOf(returnType ?? definition))),
    callback: hook.blocked ? callbackOf(targets) : undefined,
  };
  const values = [...outer, ...(readsThis ? ['this'] : [])];
  const [kind, list] = [definition.async ? 'async ' : '', `(${inner.join(', ')})`];
  const call = `globalThis.__mustfail('${hook.id}', ${JSON.stringify(shape)}, [${values.join(', ')}], ${kind}`;
  const [before, after] = definition.generator
    ? [`{ return yield* ${call}function* ${list} `, '.bind(this)); }']
    : body.type === 'BlockStatement'
      ? [`{ return ${call}${list} => `, '); }']
      : [`${call}${list} => (`, '))'];
  const insert = (at: number, text: string): Edit => ({ start: at, end: at, text });
  return [...renames, insert(Number(body.start), before), insert(Number(body.end), after)];
}

function callbackOf(targets: Node[]): Shape['callback'] {
  const named = targets.flatMap((target, index) => [...namesIn(target, [index])]);
  const found = named.findLast(([name]) => ERROR_FIRST.test(name) || ON_SUCCESS.test(name));
  return found && { path: found[1], errorFirst: ERROR_FIRST.test(found[0]) };
}

/** Makes the sink's class, if it has one, show each of its objects to `guardOverrides`. */
function guardOf(bindings: Binding[], definition: Syntax.Function, { id }: Hook): Edit[] {
  const member = bindings.find(
    ({ node, definition: own }) => own === definition && /^Class(Method|Property)$/.test(node.type),
  );
  if (!member || ('static' in member.node && member.node.static)) return [];
  const at = Number(member.parent.end) - 1;
  const text = `; __mustfail_${id}() {} #__mustfail_${id} = globalThis.__mustfailGuard('${id}', this); `;
  return [{ start: at, end: at, text }];
}

/** From the list of the function's arguments, which `this` follows. */
function pathTo(
  [first, ...keys]: ParameterPath,
  parameters: Node[],
  targets: Node[],
  fail: (problem: Problem) => never,
): Shape['paths'][number] {
  if (first === 'return') return [first, ...keys];
  if (first === 'this') return [targets.length, ...keys];
  const named = new Map(targets.flatMap((target, index) => [...namesIn(target, [index])]));
  const rest = parameters.findIndex(({ type }) => type === 'RestElement');
  if (typeof first === 'number' && rest >= 0 && first >= rest) return [rest, first - rest, ...keys];
  const path = typeof first === 'string' ? named.get(first) : first < targets.length ? [first] : undefined;
  return path ? [...path, ...keys] : fail({ problem: 'parameter', name: first, known: [...named.keys()] });
}

function* namesIn(node: Node, path: (string | number)[]): Generator<[string, (string | number)[]]> {
  if (node.type === 'Identifier') yield [node.name, path];
  if (node.type === 'AssignmentPattern') yield* namesIn(node.left, path);
  if (node.type !== 'ObjectPattern') return;
  for (const property of node.properties) {
    const key = property.type === 'ObjectProperty' && keyOf(property.key);
    if (!key) continue;
    yield [key, [...path, key]];
    yield* namesIn(property.value, [...path, key]);
  }
}

function childrenOf(node: Node): Node[] {
  // The keys of a pattern name what is taken apart, and define nothing.
  if (node.type === 'ObjectPattern') return [];
  return Object.values(node)
    .flat()
    .filter((part) => typeof part?.type === 'string');
}
