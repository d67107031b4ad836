// The small changes that make mutants of a JavaScript program. Each replaces a span of its text, and keeps the rest.
import type * as Syntax from '@babel/types';
import type { Change } from '../language.js';
import { nodesIn, spanOf, textOf } from './reading.js';

type Node = Syntax.Node;

const OPERATORS: Record<string, string[]> = {
  '<': ['<=', '>='],
  '<=': ['<', '==='],
  '>': ['>=', '<='],
  '>=': ['>', '==='],
  '==': ['!=', '<=', '>='],
  '===': ['!==', '<=', '>='],
  '!=': ['==', '<', '>'],
  '!==': ['===', '<', '>'],
  '+': ['-'],
  '-': ['+'],
  '*': ['+', '/'],
  '/': ['*'],
  '%': ['/'],
  '**': ['*'],
  '&': ['|'],
  '|': ['&', '^'],
  '^': ['|'],
  '&&': ['||'],
  '||': ['&&'],
  '+=': ['-=', '='],
  '-=': ['+='],
  '*=': ['+=', '='],
};
const PAIRS = ['min max', 'some every', 'floor ceil', 'toLowerCase toUpperCase', 'startsWith endsWith', 'push unshift'];
const OPPOSITES = new Map([
  ...PAIRS.flatMap((pair) => [pair.split(' '), pair.split(' ').reverse()] as [string, string][]),
  ...Object.entries({ round: 'floor', trim: 'trimStart', indexOf: 'lastIndexOf', replaceAll: 'replace' }),
]);
/** These give something of the same sort as they are given, so the code may still run without them. */
const METHODS_LEFT_OUT = /^(to(Lower|Upper)Case|trim|sort|toSorted|reverse|filter|slice|replace|replaceAll)$/;
const MATH_LEFT_OUT = /^Math\.(abs|round|floor|ceil|trunc|min|max)$/;

export function changesOf(tree: Syntax.Program, source: string): Change[] {
  const nodes = nodesIn(tree);
  const idle = new Set(nodes.filter(({ type }) => /^(ThrowStatement|ImportDeclaration)$/.test(type)).flatMap(nodesIn));
  return nodes.flatMap((node) =>
    idle.has(node) ? [] : [operators, conditions, constants, calls, steps].flatMap((make) => make(node, source)),
  );
}

function replacing(kind: string, node: Node, texts: string[]): Change[] {
  return texts.map((text) => ({ kind, ...spanOf(node), text }));
}

function enclosed(node: Node, source: string): string {
  const isWhole = /^(Identifier|CallExpression|MemberExpression|ArrayExpression|StringLiteral)$/.test(node.type);
  return isWhole ? textOf(node, source) : `(${textOf(node, source)})`;
}

function operators(node: Node, source: string): Change[] {
  if (node.type === 'UnaryExpression' && /^[!-]$/.test(node.operator))
    return replacing('operator', node, [enclosed(node.argument, source)]);
  if (!('operator' in node && 'left' in node)) return [];
  const start = source.indexOf(node.operator, node.left.end as number);
  const span = { start, end: start + node.operator.length };
  return (OPERATORS[node.operator] ?? []).map((text) => ({ kind: 'operator', ...span, text }));
}

function conditions(node: Node, source: string): Change[] {
  const returned = node.type === 'ReturnStatement' ? node.argument : undefined;
  const isComparison = returned?.type === 'BinaryExpression' && /^[<>]=?$|^[!=]=/.test(returned.operator);
  const test =
    node.type === 'IfStatement' || node.type === 'ConditionalExpression' ? node.test : isComparison && returned;
  if (test) return replacing('condition', test, ['true', 'false']);
  if (node.type !== 'LogicalExpression') return [];
  return replacing('condition', node, [enclosed(node.left, source), enclosed(node.right, source)]);
}

function constants(node: Node): Change[] {
  const others = (texts: unknown[]): Change[] => replacing('constant', node, texts.map(String));
  if (node.type === 'BooleanLiteral') return others([!node.value]);
  if (node.type === 'NumericLiteral') return others([node.value + 1, node.value - 1]);
  if (node.type === 'RegExpLiteral')
    return others([...node.flags].map((flag) => `/${node.pattern}/${node.flags.replace(flag, '')}`));
  if (node.type !== 'StringLiteral' || node.value === '') return [];
  return others([JSON.stringify(node.value.slice(0, -1)), JSON.stringify(node.value.slice(1))]);
}

function calls(node: Node, source: string): Change[] {
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return [];
  const { object, property } = node.callee;
  const name = textOf(property, source);
  const numbers = MATH_LEFT_OUT.test(textOf(node.callee, source)) ? node.arguments : [];
  const kept = METHODS_LEFT_OUT.test(name) ? [object] : numbers.filter(({ type }) => type !== 'SpreadElement');
  return [
    ...replacing('call', property, [OPPOSITES.get(name) ?? []].flat()),
    ...kept.flatMap((each) => replacing('call', node, [enclosed(each, source)])),
    ...(name === 'sort' ? node.arguments.flatMap((order) => replacing('call', order, [''])) : []),
  ];
}

function steps(node: Node, source: string): Change[] {
  if (node.type === 'ForOfStatement') {
    const items = `[...${enclosed(node.right, source)}]`;
    return replacing('loop', node.right, [`${items}.slice(1)`, `${items}.slice(0, -1)`]);
  }
  if (node.type === 'BreakStatement') return replacing('loop', node, ['continue;']);
  if (node.type === 'ContinueStatement') return replacing('loop', node, ['break;', ';']);
  return node.type === 'ExpressionStatement' ? replacing('statement', node, [';']) : [];
}
