// What can be known of a JavaScript program without running it.
import { parse } from '@babel/parser';
import type * as Syntax from '@babel/types';
import { messageOf } from '../../../../base/error.js';
import type { Value } from '../../values.js';
import { type Change, changed, type Definition, type Entry } from '../language.js';

type Node = Syntax.Node;
type Edit = Omit<Change, 'kind'>;

const OPAQUE: Value = { type: 'opaque' };

/** The tree, or why there is none. */
export function treeOf(source: string): Syntax.Program | string {
  try {
    return parse(source, { sourceType: 'unambiguous', attachComment: false }).program;
  } catch (error) {
    return messageOf(error);
  }
}

export function spanOf(node: Node): { start: number; end: number } {
  return { start: node.start as number, end: node.end as number };
}

export function textOf(node: Node, source: string): string {
  return source.slice(node.start as number, node.end as number);
}

export function nodesIn(top: Node): Node[] {
  const nodes = [top];
  for (const node of nodes) {
    for (const part of Object.values(node).flat()) if (typeof part?.type === 'string') nodes.push(part);
  }
  return nodes;
}

function declared(statement: Node): Node {
  const isExport = statement.type === 'ExportNamedDeclaration' || statement.type === 'ExportDefaultDeclaration';
  return (isExport && statement.declaration) || statement;
}

type Named = { name?: Node | null; value?: Node | null; owner?: string };

function namedIn(node: Node): Named[] {
  if (node.type === 'FunctionDeclaration') return [{ name: node.id, value: node }];
  if (node.type === 'VariableDeclaration') return node.declarations.map(({ id, init }) => ({ name: id, value: init }));
  if (node.type !== 'ClassDeclaration') return [];
  const methods = node.body.body.filter((each) => each.type === 'ClassMethod');
  return methods.map((each) => ({ name: each.key, value: each, owner: node.id?.name }));
}

export function functionsIn(tree: Syntax.Program, source: string): Definition[] {
  return tree.body.flatMap((statement) =>
    namedIn(declared(statement)).flatMap(({ name, value, owner = null }): Definition[] => {
      if (name?.type !== 'Identifier' || !value || !('params' in value && 'body' in value)) return [];
      const { body, params } = value as Syntax.Function;
      const { start, end } = spanOf(body);
      const parameters = params.map((each) => textOf(each.type === 'AssignmentPattern' ? each.left : each, source));
      const span =
        body.type === 'BlockStatement'
          ? { start: start + 1, end: end - 1 }
          : { start: source.lastIndexOf('=>', start) + 2, end: value.end as number, needsBraces: true };
      return [{ name: name.name, owner, parameters, indent: '  ', ...span }];
    }),
  );
}

export function constantsIn(tree: Syntax.Program): Value[] {
  return nodesIn(tree).flatMap((node) => (/^(Numeric|String)Literal$/.test(node.type) ? [valueIn(node)] : []));
}

export function valueOfLiteral(text: string): Value {
  const tree = treeOf(`(${text}\n)`);
  const [only, ...rest] = typeof tree === 'string' ? [] : tree.body;
  return only?.type === 'ExpressionStatement' && rest.length === 0 ? valueIn(only.expression) : OPAQUE;
}

function valueIn(node: Node | null): Value {
  const holding = (type: 'list' | 'dict' | 'tuple', items: Value[]): Value =>
    items.includes(OPAQUE) ? OPAQUE : { type, items };
  const keyIn = ({ key, computed }: Syntax.ObjectProperty): Value =>
    key.type === 'Identifier' && !computed ? { type: 'text', text: key.name } : valueIn(key);
  switch (node?.type) {
    case 'NumericLiteral':
      return Number.isFinite(node.value)
        ? { type: node.value % 1 === 0 ? 'int' : 'float', number: node.value }
        : OPAQUE;
    case 'UnaryExpression': {
      const operand = valueIn(node.argument);
      return node.operator === '-' && 'number' in operand ? { ...operand, number: -operand.number } : OPAQUE;
    }
    case 'StringLiteral':
      return { type: 'text', text: node.value };
    case 'BooleanLiteral':
      return { type: 'atom', text: String(node.value) };
    case 'NullLiteral':
      return { type: 'atom', text: 'null' };
    case 'ArrayExpression':
      return holding('list', node.elements.map(valueIn));
    case 'ObjectExpression':
      return holding('dict', node.properties.map(valueIn));
    case 'ObjectProperty':
      return holding('tuple', [keyIn(node), valueIn(node.value)]);
    default:
      return OPAQUE;
  }
}

/**
 * The program as a script that counts the turns of its loops. With `watched`, that function may be given a new value.
 * What does not parse stays as it is, and so does not load.
 */
export function meteredScript(source: string, watched?: Entry): string {
  const tree = treeOf(source);
  if (typeof tree === 'string') return source;
  const insert = (at: number, text: string): Edit => ({ start: at, end: at, text });
  const edits = nodesIn(tree).flatMap((node): Edit[] => {
    if (!/^(For|ForIn|ForOf|While|DoWhile)Statement$/.test(node.type)) return withoutModules(node, source);
    const { start, end } = spanOf((node as Syntax.Loop).body);
    return [insert(start, '{ _mustfailStep(); '), insert(end, ' }')];
  });
  for (const node of tree.body.map(declared)) {
    if (node.type !== 'VariableDeclaration' || !watched) continue;
    edits.push({ start: node.start as number, end: (node.start as number) + node.kind.length, text: 'var' });
  }
  return edits.sort((a, b) => b.start - a.start || b.end - a.end).reduce(changed, source);
}

function withoutModules(node: Node, source: string): Edit[] {
  if (node.type === 'ImportDeclaration') {
    const from = `require(${textOf(node.source, source)})`;
    const names = node.specifiers.map((each) => {
      const part = each.type === 'ImportSpecifier' && each.imported.type === 'Identifier' && each.imported.name;
      return `var ${each.local.name} = ${from}${part ? `.${part}` : ''};`;
    });
    return [{ ...spanOf(node), text: names.join(' ') }];
  }
  if (!/^Export(Named|Default)Declaration$/.test(node.type)) return [];
  const inner = declared(node);
  return [{ start: node.start as number, end: (inner === node ? node.end : inner.start) as number, text: '' }];
}
