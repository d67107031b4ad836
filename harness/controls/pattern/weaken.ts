import type { AST } from '@eslint-community/regexpp';
import type { Random } from '../../base/random.js';
import type { Label } from '../labels.js';
import { ofBan } from './bans.js';
import { type Atom, escaped, isAtom, matcherOf, namedBy, sampleOf } from './sample.js';
import { either, stretchOf, type Weakener, type Weakening } from './weakening.js';

/** What a widened class is likeliest to let in. All are ASCII, on which the dialects of patterns agree. */
const STRAYS = [...'x7 X_-.\n!+/,@:#&\t'];
/** Only for a class that lists its members, since Python's `\w` takes this letter and JavaScript's does not. */
const BEYOND_ASCII = 'é';
const SEPARATORS = [...' _-./:,\t'];
/** What a copy of a pattern often allows in front or behind, as in `v?1.2`, `-?5` and `path/?`. */
const OPTIONAL_ENDS = { start: [...'v-+'], end: [...'./'] };
const ANY_TEXT = /^\[(\\s\\S|\\S\\s|\^)\]\*/;
const MAX_REPEATS = 100_000;

/** The weakenings of a pattern, or of a group in it. Those of one part come with the most telling first. */
export function weakeningsOf(group: { alternatives: AST.Alternative[] }, weakener: Weakener): Weakening[] {
  return group.alternatives.flatMap((alternative) => {
    const items = itemsOf(alternative);
    return [...items.flatMap((item) => ofItem(item, weakener)), ...ofSequence(items)];
  });
}

/** The elements in order, with a run of plain characters as one item, and without those that demand nothing. */
function itemsOf({ elements, parent }: AST.Alternative): AST.Element[][] {
  const isOptional = (node: AST.Element): boolean => node.type === 'Quantifier' && node.min === 0;
  // At an end of the pattern that has no anchor, an optional item can always match nothing.
  const [first, last] = [elements.findIndex((it) => !isOptional(it)), elements.findLastIndex((it) => !isOptional(it))];
  const items: AST.Element[][] = [];
  for (const node of parent.type === 'Pattern' ? elements.slice(first, last + 1) : elements) {
    const run = items.at(-1);
    if (node.type === 'Character' && run?.[0]?.type === 'Character') run.push(node);
    else items.push([node]);
  }
  return items;
}

function ofItem(item: AST.Element[], weakener: Weakener): Weakening[] {
  const [node] = item as [AST.Element];
  const named = (list: Weakening[]): Weakening[] => list.map((it) => ({ ...it, part: stretchOf(item) }));
  if (node.type === 'Character') return named(ofLiteral(item as AST.Character[], weakener));
  if (node.type === 'Assertion') {
    if (!('alternatives' in node)) return named(ofAnchor(node));
    return node.negate ? ofBan(node, weakener) : named(weakeningsOf(node, weakener));
  }
  const inner = node.type === 'Quantifier' ? node.element : node;
  if (isAtom(inner)) return named([...ofClass(inner, node, weakener), ...ofCount(inner, node, weakener)]);
  if (weakener.isValue(inner) || !('alternatives' in inner)) {
    return named([...ofValue(inner, weakener), ...ofCount(inner, node, weakener)]);
  }
  const own = [...ofCount(inner, node, weakener), ...ofRepeats(inner, node, weakener)];
  return [...(node === inner ? own : named(own)), ...weakeningsOf(inner, weakener)];
}

/** Neighbouring items left out together, and two literals in the other order. */
function ofSequence(items: AST.Element[][]): Weakening[] {
  const body = items.filter(([node]) => node?.type !== 'Assertion');
  const runs = body
    .slice(1)
    .flatMap((_, index) => [body.slice(index, index + 2), body.slice(0, index + 1), body.slice(index + 1)]);
  const literals = body.filter((item) => item.length > 2);
  const swaps = literals.slice(1).map((second, index): Weakening => {
    const first = literals[index] as AST.Element[];
    const swapped = (text: string): string =>
      text.slice(-second.length) + text.slice(first.length, -second.length) + text.slice(0, first.length);
    return either('parts-swapped', [...first, ...second], '[^]*', (text) => [swapped(text)]);
  });
  return [
    ...runs.filter((run) => run.length > 1 && run.length < body.length).map((run) => dropped(run.flat())),
    ...swaps,
  ];
}

function ofLiteral(chars: AST.Character[], { flags }: Weakener): Weakening[] {
  const isInWord = ({ value }: AST.Character): boolean => /[\p{L}\p{N}]/u.test(String.fromCodePoint(value));
  const words: AST.Character[][] = [[]];
  for (const char of chars) isInWord(char) ? words.at(-1)?.push(char) : words.push([]);
  const changed = (char: AST.Character, others: string[]): Weakening[] =>
    others.filter((other) => !matcherOf(char, flags)(other)).map((other) => replaced('class-changed', char, other));
  const marks = chars.filter((char) => !isInWord(char));
  return [
    dropped(chars),
    ...marks.flatMap((mark) => [...changed(mark, ['x']), dropped([mark])]),
    ...words.filter((word) => word.length > 0).map(dropped),
    ...chars.filter(isInWord).flatMap((char) => [either('class-changed', [char], '[^]', othersFor), dropped([char])]),
    ...marks.map((mark) => either('run-resized', [mark], `(?:${mark.raw}){2}`, (text) => [text + text])),
    ...marks.flatMap((mark) => changed(mark, SEPARATORS)),
  ];
}

/** For a digit the next one, which a range would let in, and for a letter a rare one of its case. */
function othersFor(char: string): string[] {
  const alike = /\d/.test(char) ? [String((Number(char) + 1) % 10)] : /\p{Lu}/u.test(char) ? ['Q', 'Z'] : ['q', 'z'];
  return [...alike, '~'];
}

/** An anchor dropped, or matched at each line. A word's edge is dropped for a letter and for a digit. */
function ofAnchor(anchor: AST.BoundaryAssertion): Weakening[] {
  const adding = (label: Label, weaker: string, pieces: string[]): Weakening =>
    either(label, [anchor], weaker, () => pieces);
  if (anchor.kind === 'word')
    return (anchor.negate ? [' '] : ['x', '7']).map((char) => adding('inside-token', '', [char]));
  const siblings = (anchor.parent as AST.Alternative).elements;
  const inward =
    anchor.kind === 'start'
      ? siblings.slice(siblings.indexOf(anchor) + 1)
      : siblings.slice(0, siblings.indexOf(anchor)).reverse();
  // Beside `[\s\S]*`, or with nothing but look-aheads that start so, an anchor has no effect of its own to test.
  const beside = inward.find((node) => !(node.type === 'Assertion' && ANY_TEXT.test(node.raw.slice('(?='.length))));
  if (inward.length > 0 && (beside === undefined || ANY_TEXT.test(beside.raw))) return [];
  const [label, line, weaker] =
    anchor.kind === 'start'
      ? (['added-before', '~\n', '(?<=\\n)'] as const)
      : (['added-after', '\n~', '(?=\\n)'] as const);
  const added = adding(label, '', [...'x7~ ', line, BEYOND_ASCII]);
  // Without its brackets, `^(a|b)$` anchors each alternative at one end only.
  const branches = siblings.flatMap((node) =>
    node.type !== 'Assertion' && 'alternatives' in node ? node.alternatives : [],
  );
  const outermost = branches.filter((_, index) => index === 0 || index === branches.length - 1);
  const optional = OPTIONAL_ENDS[anchor.kind].map((char) => adding(label, '', [char]));
  return [
    added,
    adding('extra-line', weaker, [line]),
    ...outermost.map((through) => ({ ...added, through })),
    ...optional,
  ];
}

/** The class with one more character in it: one that it names as barred, one just past a range, or a common one. */
function ofClass(atom: Atom, whole: AST.Element, { flags }: Weakener): Weakening[] {
  const matches = matcherOf(atom, flags);
  const near = [...namedBy(atom), ...namedBy(atom, 1).filter((char) => /[a-z\d]/i.test(char))];
  const labelOf = (stray: string): Label => {
    if (namedBy(atom).includes(stray)) return 'forbidden-form';
    return /\d/.test(stray) && [...'0123456789'].some(matches) ? 'digit-raised' : 'class-changed';
  };
  const spelledOut = atom.type === 'CharacterClass' && atom.elements.every(({ type }) => type !== 'CharacterSet');
  const strays =
    atom.type === 'Character'
      ? ['x', ...SEPARATORS.slice(0, 4)]
      : [...near, ...STRAYS, ...(spelledOut ? [BEYOND_ASCII] : [])];
  return [...new Set(strays)]
    .filter((stray) => !matches(stray))
    .map((stray) => ({
      ...either(labelOf(stray), [whole], '', (text) => {
        const chars = [...text];
        const places = [...new Set([chars.length >> 1, Math.max(0, chars.length - 1), 0])];
        return [1, 0].flatMap((over) => places.map((at) => chars.toSpliced(at, over, stray).join('')));
      }),
      weaker: `(?:${atom.raw}|${escaped(stray)})${whole.raw.slice(atom.raw.length)}`,
    }));
}

/** The item once more than it may stand, once fewer, and not at all. */
function ofCount(inner: AST.Element, whole: AST.Element, { flags }: Weakener): Weakening[] {
  const { min, max } = whole.type === 'Quantifier' ? whole : { min: 1, max: 1 };
  const resized = (count: number, range: string): Weakening => ({
    ...either('run-resized', [whole], '', (text, random) =>
      isAtom(inner)
        ? resizings([...(text || sampleOf(inner, { flags, random }))], count, random)
        : [Array.from({ length: count }, () => sampleOf(inner, { flags, random })).join('')],
    ),
    weaker: `(?:${inner.raw}){${range}}`,
  });
  const most = Number.isFinite(max) ? max : '';
  return [
    ...(max < (isAtom(inner) ? MAX_REPEATS : 1000) ? [resized(max + 1, `${min},${max + 1}`)] : []),
    ...(min > 1 && min < 1000 ? [resized(min - 1, `${min - 1},${most}`)] : []),
    ...(min > 0 ? [dropped([whole])] : []),
  ];
}

/** The characters brought to a count in several ways, since a look-around may need some of them. */
function resizings(chars: string[], count: number, random: Random): string[] {
  const extra = count - chars.length;
  const places = [chars.length - 1, chars.length >> 1, 0];
  if (extra >= 0) {
    const repeated = Array.from({ length: count }, (_, index) => chars[index % chars.length]).join('');
    return [repeated, ...places.map((at) => chars.toSpliced(at, 0, String(chars[at]).repeat(extra)).join(''))];
  }
  const kinds = chars.map((char) => char.replace(/[a-z]/, 'a').replace(/[A-Z]/, 'A').replace(/\d/, '0'));
  const isFirstOfKind = (index: number): number => Number(kinds.indexOf(kinds[index] as string) === index);
  const keeping = (order: number[]): string => {
    const kept = new Set(order.slice(0, count));
    return chars.filter((_, index) => kept.has(index)).join('');
  };
  const all = [...chars.keys()];
  const varied = all.toSorted((a, b) => isFirstOfKind(b) - isFirstOfKind(a));
  return [all, varied, all.toReversed(), random.shuffle(all), random.shuffle(all)].map(keeping);
}

/** A repeated group of which only the first repeat is checked, or only the last. */
function ofRepeats(inner: AST.Element, whole: AST.Element, { flags, random }: Weakener): Weakening[] {
  if (whole.type !== 'Quantifier' || whole.max < 2) return [];
  const good = sampleOf(inner, { flags, random });
  const bad = good.replace(/[\p{L}\p{N}]|$/u, '~');
  const weaker = `(?:${inner.raw}|${escaped(bad)})${whole.raw.slice(inner.raw.length)}`;
  const others = good.repeat(Math.max(1, whole.min - 1));
  return [
    { ...either('first-item', [whole], '', (text) => [bad + text, bad + others]), weaker },
    { ...either('last-item', [whole], '', (text) => [text + bad, others + bad]), weaker },
  ];
}

/** A back-reference or a value of the context, for which the copy takes any text of that kind. */
function ofValue(node: AST.Element, { flags }: Weakener): Weakening[] {
  const [group] = node.type === 'Backreference' ? [node.resolved].flat() : [];
  const drawn = (random: Random): string[] => (group ? [1, 2, 3, 4].map(() => sampleOf(group, { flags, random })) : []);
  const changed = (text: string): string => text.replace(/\d(?=\D*$)/, (digit) => (digit === '7' ? '4' : '7'));
  return [
    either('value-replaced', [node], '[^]*?', (text, random) => [
      ...drawn(random),
      changed(text),
      `${text.slice(0, -1)}q`,
    ]),
  ];
}

function dropped(nodes: AST.Element[]): Weakening {
  return either('part-dropped', nodes, '', () => ['']);
}

function replaced(label: Label, node: AST.Element, text: string): Weakening {
  return either(label, [node], escaped(text), () => [text]);
}
