// A task's contract is seldom written down, so a new input may have only traits that its own inputs have.
import { groupBy } from '../../../base/maps.js';
import { itemsOf, leavesOf, type Value } from '../values.js';

/**
 * Traits that are values of one variable, such as a length. Each rule says, from how many there were and how many of
 * them differed, whether the task seems to allow only the values that were seen.
 */
const IS_FIXED = {
  length: (count: number, distinct: number) => distinct === 1 && count >= 3,
  shape: (count: number, distinct: number) => distinct <= 2 && count >= 2 * distinct,
  number: (count: number, distinct: number) => distinct <= 4 && count >= 4 * distinct,
  word: (count: number, distinct: number) => distinct <= 12 && count >= 2 * distinct && count >= 6,
  character: (count: number, distinct: number) => distinct <= 7 && count >= 4 * distinct,
};
type Variable = keyof typeof IS_FIXED;

/** A place in the arguments, such as the items of the first, and something that is so there. */
type Trait = [place: string, name: string, value?: string | number];

/** Below this many different numbers, they may all be even or all odd by chance. */
const NUMBERS_FOR_PARITY = 5;
/** So many different numbers show the range that the task allows. */
const NUMBERS_FOR_RANGE = 10;
/** Such as a time or a date, each of whose numbers has its own range. */
const FIELDS = /^\d+(?:[-:/.]\d+)+$/;

/** `constants` are those of the reference: a word that it knows is one that the task allows. */
export function likenessTo(own: Value[][], constants: Value[]): (input: Value[]) => boolean {
  const traits = own.flatMap(traitsOf);
  const seen = new Set(traits.map(String));
  const known = new Set(constants.flatMap((each) => (each.type === 'text' ? [each.text] : [])));
  const [free, ranges] = [new Set<string>(), new Map<string, number[]>()];
  for (const [key, alike] of groupBy(traits, ([place, name]) => `${place},${name}`)) {
    const [place, name] = alike[0];
    const values = new Set(alike.map(([, , value]) => value));
    const isVocabulary =
      name === 'word' && [...values].filter((each) => known.has(String(each))).length > values.size / 2;
    if (name in IS_FIXED && !isVocabulary && !IS_FIXED[name as Variable](alike.length, values.size)) free.add(key);
    if (name === 'number' && values.size >= NUMBERS_FOR_RANGE)
      ranges.set(
        key,
        ([...values] as number[]).sort((a, b) => a - b),
      );
    if (name === 'number' && values.size < NUMBERS_FOR_PARITY) free.add(`${place},parity`);
  }
  const isAllowed = (trait: Trait): boolean =>
    seen.has(String(trait)) ||
    free.has(`${trait[0]},${trait[1]}`) ||
    (trait[1] === 'word' && known.has(String(trait[2])));
  const isInRange = ([place, name, value]: Trait): boolean => {
    const range = ranges.get(`${place},${name}`);
    return range === undefined || (Number(value) >= Number(range[0]) && Number(value) <= Number(range.at(-1)));
  };
  return (input) => traitsOf(input).every((trait) => isAllowed(trait) && isInRange(trait));
}

/** Where a precondition is given it decides, and only the types have to be the same. */
export function sameTypesAs(own: Value[][]): (input: Value[]) => boolean {
  const typesOf = (input: Value[]): string[] =>
    traitsOf(input).flatMap((trait) => (trait[1] === 'type' ? [String(trait)] : []));
  const seen = new Set(own.flatMap(typesOf));
  return (input) => typesOf(input).every((type) => seen.has(type));
}

function traitsOf(input: Value[]): Trait[] {
  return [...input.flatMap((value, place) => traitsAt(String(place), value)), ...relationsOf(input)];
}

function holding(place: string, traits: Record<string, boolean>): Trait[] {
  return Object.keys(traits).flatMap((name): Trait[] => (traits[name] ? [[place, name]] : []));
}

function traitsAt(place: string, value: Value): Trait[] {
  const own =
    'number' in value ? ofNumber(place, value.number) : value.type === 'text' ? ofText(place, value.text) : [];
  if (!('items' in value)) return [[place, 'type', value.type], ...own];
  const { type, items } = value;
  // A short tuple in a list is a record, whose places have meanings of their own.
  const isRecord = type === 'tuple' && place.includes('*') && items.length <= 3;
  return [
    [place, 'type', type],
    ...ofItems(place, items),
    ...items.flatMap((item, at) => traitsAt(`${place}.${isRecord ? at : '*'}`, item)),
  ];
}

function ofNumber(place: string, number: number): Trait[] {
  const isWhole = Number.isInteger(number);
  return [
    [place, 'number', number],
    [place, 'sign', Math.sign(number)],
    ...(isWhole ? [[place, 'parity', Math.abs(number % 2)] as Trait] : []),
    ...holding(place, {
      whole: isWhole,
      'not whole': !isWhole,
      'at most one': number > 0 && number <= 1,
      'over one': number > 1,
    }),
  ];
}

function classOf(character: string): string {
  return /\p{Ll}/u.test(character) ? 'a' : /\p{Lu}/u.test(character) ? 'A' : /\d/.test(character) ? '0' : character;
}

function ofText(place: string, text: string): Trait[] {
  const characters = [...text];
  const classes = characters.map(classOf);
  return [
    [place, 'length', characters.length],
    [place, 'shape', classes.filter((each, at) => each !== classes[at - 1]).join('')],
    ...[...new Set(classes)].map((each): Trait => [place, 'class', each]),
    ...characters.filter((each) => /[\p{L}\d]/u.test(each)).map((each): Trait => [place, 'character', each]),
    ...(text.match(/\S+/g) ?? []).map((each): Trait => [place, 'word', each]),
    ...(FIELDS.test(text) ? text.split(/\D/) : []).map((each, at): Trait => [`${place}#${at}`, 'number', Number(each)]),
    ...holding(place, {
      empty: text === '',
      'space at an end': text !== text.trim(),
      'double space': text.includes('  '),
      'leading zero': /(?<![\d.])0\d/.test(text),
      'not a number': Number.isNaN(Number(text)),
      'sign at an end': /^[^\p{L}\d\s]|[^\p{L}\d\s]$/u.test(text),
      unbalanced: !isBalanced(text),
    }),
  ];
}

function isBalanced(text: string): boolean {
  const open: number[] = [];
  for (const character of text) {
    const kind = '([{)]}'.indexOf(character);
    if (kind >= 3 && open.pop() !== kind - 3) return false;
    if (kind >= 0 && kind < 3) open.push(kind);
  }
  return open.length === 0;
}

function scalarOf(value: Value): number | string {
  return 'number' in value ? value.number : 'text' in value ? value.text : JSON.stringify(value);
}

function ofItems(place: string, items: Value[]): Trait[] {
  const scalars = items.map(scalarOf);
  const leaves = items.flatMap(leavesOf).map(scalarOf);
  const widths = new Set(items.flatMap((item) => ('items' in item ? [item.items.length] : [])));
  const [least, distinct] = [Math.min(...leaves.map(Number)), new Set(leaves).size];
  return [
    [place, 'length', items.length],
    ...holding(place, {
      empty: items.length === 0,
      single: items.length === 1,
      'odd length': items.length % 2 === 1,
      rises: scalars.some((each, at) => at > 0 && each > (scalars[at - 1] as typeof each)),
      falls: scalars.some((each, at) => at > 0 && each < (scalars[at - 1] as typeof each)),
      repeats: new Set(scalars).size < items.length,
      'repeats inside': distinct < leaves.length,
      'has gaps': !leaves.every((each) => Number(each) - least < distinct && least <= 1),
      ragged: widths.size > 1,
      'not square': [...widths].some((width) => width !== items.length),
    }),
  ];
}

function lengthOf(value: Value): number | undefined {
  return 'items' in value ? value.items.length : value.type === 'text' ? value.text.length : undefined;
}

/** How each argument stands to each other one: an index to its list, a lower bound to the upper, two parts to their whole. */
function relationsOf(input: Value[]): Trait[] {
  return input.flatMap((a, first) =>
    input.flatMap((b, second): Trait[] => {
      const [place, length] = [`${first}:${second}`, lengthOf(b)];
      if (first === second) return [];
      if ('number' in a && 'number' in b)
        return [
          [place, 'order', Math.sign(a.number - b.number)],
          [`${place} added`, 'number', a.number + b.number],
        ];
      if (length === undefined) return [];
      const members = itemsOf(b).flatMap(leavesOf).map(scalarOf);
      if (a.type !== 'int') return holding(place, { 'other length': (lengthOf(a) ?? length) !== length });
      return [
        [place, 'to length', Math.sign(a.number - length)],
        ...holding(place, {
          absent: !members.includes(a.number),
          exceeded: members.some((each) => Number(each) > a.number),
          reached: members.some((each) => Number(each) >= a.number),
        }),
      ];
    }),
  );
}
