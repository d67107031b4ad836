import type { AST } from '@eslint-community/regexpp';
import type { Random } from '../../base/random.js';

/** What stands for one character of a text. */
export type Atom = AST.Character | AST.CharacterClass | AST.CharacterSet;

export interface Sampling {
  /** The flags of the pattern. */
  flags: string;
  random: Random;
  /** A node that the text must make use of, though it be optional or one alternative of many. */
  through?: AST.Node;
  /** Repeats everything as seldom as it may, and writes a range as its last character. */
  least?: boolean;
}

const MAX_NODES = 20_000;
const POOLS = [
  'abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ',
  ' !"#$%&\'()*+,-./:;<=>?@[\\]^_`{|}~',
  '\n\téÉяЯαΑ中あア한٣€🙂',
];

/** A text that the node matches, but for its look-arounds and anchors, so the caller tests it. */
export function sampleOf(top: AST.Node, { flags, random, through, least }: Sampling): string {
  const captured = new Map<AST.Node, string>();
  const leadsThere = ({ start, end }: AST.Node): boolean =>
    through !== undefined && start <= through.start && through.end <= end;
  let visited = 0;

  function write(node: AST.Node): string {
    if (++visited > MAX_NODES) return '';
    if ('alternatives' in node && (node.type !== 'Assertion' || node === top)) {
      const alternatives: AST.Node[] = node.alternatives;
      const text = write(alternatives.find(leadsThere) ?? random.pick(alternatives));
      captured.set(node, text);
      return text;
    }
    if (node.type === 'Alternative') return node.elements.map(write).join('');
    if (node.type === 'Backreference') return captured.get([node.resolved].flat()[0] as AST.Node) ?? '';
    if (node.type === 'Quantifier') {
      const fewest = Math.max(node.min, Number(leadsThere(node)));
      const count = Math.min(least ? fewest : fewest + random.integer(0, 3), node.max, MAX_NODES);
      return Array.from({ length: count }, () => write(node.element)).join('');
    }
    if (node.type === 'Character') return String.fromCodePoint(node.value);
    if (node.type === 'CharacterClassRange') return write(least ? node.max : node.min);
    if (node.type === 'CharacterClass' && through?.parent === node && !node.negate) return write(through);
    return isAtom(node) ? random.pick(membersOf(node, flags)) : '';
  }

  return write(top);
}

export function isAtom(node: AST.Node): node is Atom {
  return node.type === 'Character' || node.type === 'CharacterClass' || node.type === 'CharacterSet';
}

/** Whether the atom matches a character. */
export function matcherOf(atom: Atom, flags: string): (char: string) => boolean {
  // Outside Unicode mode a lone brace or bracket is a character, and its source is no pattern by itself.
  const regex = new RegExp(
    `^${atom.type === 'Character' ? escaped(String.fromCodePoint(atom.value)) : atom.raw}$`,
    flags,
  );
  return (char) => regex.test(char);
}

/** The source of a pattern for exactly this text, valid in and out of Unicode mode. */
export function escaped(text: string): string {
  return text.replace(/[^a-z\d]/gi, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The characters that a class names, with the ends of its ranges moved outward by `beyond`. */
export function namedBy(atom: Atom, beyond = 0): string[] {
  const codes = (atom.type === 'CharacterClass' ? atom.elements : []).flatMap((element) => {
    if (element.type === 'CharacterClassRange') return [element.max.value + beyond, element.min.value - beyond];
    return element.type === 'Character' ? [element.value] : [];
  });
  return codes.filter((code) => code >= 0 && code <= 0x10ffff).map((code) => String.fromCodePoint(code));
}

const members = new WeakMap<Atom, string[]>();

/** The plainest characters that the atom matches. */
function membersOf(atom: Atom, flags: string): string[] {
  if (!members.has(atom)) {
    const pools = [...POOLS.map((pool) => [...pool]), namedBy(atom)].map((pool) => pool.filter(matcherOf(atom, flags)));
    members.set(atom, pools.find((pool) => pool.length > 0) ?? ['']);
  }
  return members.get(atom) as string[];
}
