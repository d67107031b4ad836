import { type AST, RegExpParser } from '@eslint-community/regexpp';

const ALPHABET = 'abcdefghijklmnopqrstuvwxyz';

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
  const tree = parsePattern(regex);
  const classes = nodesIn(tree).filter(
    ({ type, raw, parent }) =>
      type.startsWith('Character') && /^(\[|\\p)/i.test(raw) && parent?.type !== 'CharacterClass',
  );
  const allowing = (letters: string): AST.Node[] =>
    classes.filter(({ raw }) => new RegExp(raw, regex.flags).test(letters));
  const [lower, upper] = [allowing(ALPHABET), allowing(ALPHABET.toUpperCase())];
  const ofOneCase = classes.filter((node) => lower.includes(node) !== upper.includes(node));
  // A negated class such as `[^,]` allows both cases without saying anything of them.
  const namesCase = (nodes: AST.Node[]): boolean =>
    nodes.some((node) => ofOneCase.includes(node) || !node.raw.startsWith('[^'));
  return ofOneCase.some(isInLookAround) || (ofOneCase.length > 0 && namesCase(lower) && namesCase(upper));
}

function isInLookAround({ parent }: AST.Node): boolean {
  return parent !== null && (parent.type === 'Assertion' || isInLookAround(parent));
}
