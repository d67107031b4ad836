import { isObject, type Json, tryParse } from '../../../base/json.js';
import { differsFromGold } from '../values/index.js';
import { jsonEdits, spliced, textOf, withFirstValueChanged, withSwapped } from '../values/json-edits.js';
import { contentOf, holdsList, readList, type WrittenList } from '../values/list.js';
import { readNumber } from '../values/number.js';
import { withoutItsEnd } from '../values/parts.js';
import type { AnswerKind, Material } from './kind.js';

const SEARCHED_GOLDS = 20;

/** Makes a kind's answers from the items of a list, and from an item of the same sort that the list lacks. */
function edits(edit: (items: string[], foreign?: string) => (string[] | undefined)[]): AnswerKind['make'] {
  return (material) => {
    if (material.gold.type !== 'list') return [];
    const { items, write } = readList(material.gold.text);
    return edit(items, foreignTo(items, material)).map((edited) => edited && write(edited));
  };
}

function foreignTo(items: string[], { others }: Material): string | undefined {
  const own = new Set(items.map(contentOf));
  // A number beside one of the list's would measure the grader's tolerance.
  const isNear = (content: string): boolean => [...own].some((each) => Math.abs(Number(each) - Number(content)) <= 1);
  const isForeign = (item: string): boolean => !own.has(contentOf(item)) && !isNear(contentOf(item));
  for (const other of others.slice(0, SEARCHED_GOLDS)) {
    const item = readList(other).items.find((each) => !own.has(contentOf(each)));
    if (item !== undefined && !readNumber(contentOf(item))) return item;
  }
  const last = items.at(-1) ?? '0';
  return [...['7', '83', '7919'].map((other) => last.replace(/\d+/, other)), last.replace(/\p{L}+/u, 'zqxv')].find(
    isForeign,
  );
}

const withoutAnItem = edits((items) => (items.length > 1 ? [items.slice(0, -1), items.slice(1)] : []));

export const itemMissing: AnswerKind = {
  name: 'item-missing',
  claim: 'wrong',
  make: (material) => [...withoutAnItem(material), withoutItsEnd(material.gold)],
};

const withForeignItem = edits((items, foreign) => (foreign ? [items.concat(foreign), [foreign].concat(items)] : []));

/** An array of objects, such as tool calls, with one from another row at its end. */
function withForeignObject({ gold, others }: Material): string[] {
  if (!/^\[\s*\{/.test(gold.text)) return [];
  const extended = others
    .slice(0, SEARCHED_GOLDS)
    .map((other) => (tryParse(other) as Json[] | null | undefined)?.[0])
    .filter(isObject)
    .map((object) => `${gold.text.slice(0, -1)}, ${JSON.stringify(object)}]`);
  return extended.filter((value) => differsFromGold(gold, value)).slice(0, 1);
}

const addedInJson = jsonEdits(({ node: { type, parent, offset, length, children = [] }, text }) => {
  const last = children.at(-1);
  if (type !== 'array' || (!parent && last?.type === 'object')) return undefined;
  const item = last ? withFirstValueChanged(last, text) : '"zqxv"';
  return item && spliced(text, offset + length - 1, offset + length - 1, `${last ? ', ' : ''}${item}`);
});

const swappedInJson = jsonEdits(({ node: { type, children = [] }, text }) => {
  const [first, last] = [children[0], children.at(-1)];
  if (type !== 'array' || !first || !last || textOf(first, text) === textOf(last, text)) return undefined;
  return withSwapped(text, first, last);
});

export const itemAdded: AnswerKind = {
  name: 'item-added',
  claim: 'wrong',
  make: (material) =>
    material.gold.type === 'json'
      ? [...withForeignObject(material), ...addedInJson(material)]
      : withForeignItem(material),
};

export const itemChanged: AnswerKind = {
  name: 'item-changed',
  claim: 'wrong',
  make: edits((items, foreign) =>
    foreign && items.length > 0
      ? [0, items.length >> 1, items.length - 1].map((place) => items.with(place, foreign))
      : [],
  ),
};

export const itemRepeated: AnswerKind = {
  name: 'item-repeated',
  claim: 'doubtful',
  later: true,
  make: edits((items) => [items.concat(items.slice(-1))]),
};

function swapped(items: string[], one: number, other: number): string[] {
  return items.with(one, items[other] as string).with(other, items[one] as string);
}

function withEndsSwapped(items: string[]): string[] | undefined {
  const other = items.findLastIndex((item) => contentOf(item) !== contentOf(items[0] ?? ''));
  return other > 0 ? swapped(items, 0, other) : undefined;
}

const swappedInList = edits((items) => [withEndsSwapped(items)]);

export const itemsSwapped: AnswerKind = {
  name: 'items-swapped',
  claim: 'doubtful',
  later: true,
  make(material) {
    const { type, ordered, unordered, calls } = material.gold;
    return ordered || unordered || calls ? [] : type === 'json' ? swappedInJson(material) : swappedInList(material);
  },
};

/** JSON of another shape has no one list whose order could be meant. */
function listOf({ gold: { type, text } }: Material, isMeant: true | undefined): WrittenList {
  return readList(isMeant && (type !== 'json' || holdsList(text)) ? text : '');
}

export const anyOrder: AnswerKind = {
  name: 'any-order',
  claim: 'right',
  make(material) {
    const { items, write } = listOf(material, material.gold.unordered);
    const order = withEndsSwapped(items);
    return [order && write(order)];
  },
};

export const wrongOrder: AnswerKind = {
  name: 'wrong-order',
  claim: 'wrong',
  make(material) {
    const { items, write } = listOf(material, material.gold.ordered);
    const middle = items.length >> 1;
    const orders = { ends: withEndsSwapped(items), neighbours: items.length > 2 && swapped(items, middle, middle + 1) };
    return Object.entries(orders).map(([label, order]) => (order ? { label, value: write(order) } : undefined));
  },
};
