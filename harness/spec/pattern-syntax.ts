import { type AST, RegExpParser } from '@eslint-community/regexpp';

export function parsePattern({ source, unicode }: RegExp): AST.Pattern {
  return new RegExpParser().parsePattern(source, 0, source.length, { unicode });
}

/** The node and all within it, in the order of the source. The ends of a range do not count. */
export function nodesIn(node: AST.Node): AST.Node[] {
  const children: AST.Node[] =
    'alternatives' in node
      ? node.alternatives
      : 'elements' in node
        ? node.elements
        : 'element' in node
          ? [node.element]
          : [];
  return [node, ...children.flatMap(nodesIn)];
}

/**
 * Whether the pattern would lose its point if case were ignored: it asks for a letter of one case in a look-around,
 * or its classes differ in the cases that they allow.
 */
export function tellsCases(regex: RegExp): boolean {
  const casesIn = (top: AST.Node): Set<string> => {
    const classes = nodesIn(top).filter(
      (node) => node.parent?.type !== 'CharacterClass' && /^(\[|\\p)/i.test(node.raw) && node.type.startsWith('Char'),
    );
    const cases = classes.map(({ raw }) => {
      const pattern = new RegExp(raw, regex.flags);
      return ['abcdefghijklmnopqrstuvwxyz', 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'].map((letters) =>
        Number(pattern.test(letters)),
      );
    });
    return new Set(cases.map((allowed) => allowed.join('')).filter((allowed) => allowed !== '00'));
  };
  const tree = parsePattern(regex);
  const looks = nodesIn(tree).filter((node) => node.type === 'Assertion');
  return casesIn(tree).size > 1 || looks.some((look) => [...casesIn(look)].some((allowed) => allowed !== '11'));
}
