// Makes new inputs by small edits of a task's own.
import type { Random } from '../../../base/random.js';
import { itemsOf, leavesOf, type Value } from '../values.js';

const TRIES_AN_INPUT = 4;
const MAX_EDITS = 3;
/** A long input is slow to run, and makes a poor assertion. */
const MAX_SIZE = 4000;
const LETTERS = 'abcdefghijklmnopqrstuvwxyz';
const CHARACTERS = [...`${LETTERS}${LETTERS.toUpperCase()}0123456789 `];

interface Material {
  random: Random;
  /** The numbers and texts of the task's inputs and of its reference. */
  numbers: number[];
  texts: string[];
}

/** Up to `count` different inputs that `admits` allows and that are not among `own`, the smallest first. */
export function varied(
  own: Value[][],
  constants: Value[],
  count: number,
  admits: (input: Value[]) => boolean,
  random: Random,
): Value[][] {
  const bases = own.filter((input) => input.length > 0 && JSON.stringify(input).length <= MAX_SIZE);
  if (bases.length === 0) return [];
  const leaves = [...bases.flat().flatMap(leavesOf), ...constants];
  const material = {
    random,
    numbers: [0, ...leaves.flatMap((each) => ('number' in each ? [each.number] : []))],
    texts: ['', ...leaves.flatMap((each) => (each.type === 'text' ? [each.text] : []))],
  };
  const withCounts = countsKeptIn(own);
  const seen = new Set(own.map((input) => JSON.stringify(input)));
  const made: { input: Value[]; size: number }[] = [];
  for (let tries = 0; tries < count * TRIES_AN_INPUT && made.length < count; tries++) {
    let input = made.length > 0 && random.next() < 0.5 ? random.pick(made).input : random.pick(bases);
    for (let edits = random.integer(1, MAX_EDITS); edits > 0; edits--) {
      const place = random.integer(0, input.length - 1);
      const other = random.next() < 0.1 ? random.pick(bases)[place] : undefined;
      input = input.with(place, other ?? edited(input[place] as Value, material));
    }
    input = withCounts(input);
    const key = JSON.stringify(input);
    if (!seen.has(key) && seen.add(key) && admits(input)) made.push({ input, size: key.length });
  }
  return made.sort((a, b) => a.size - b.size).map(({ input }) => input);
}

/** An argument that is always the length of another, as in `f(items, n)`, follows it. */
function countsKeptIn(own: Value[][]): (input: Value[]) => Value[] {
  const lengthOf = (value?: Value): number => (value?.type === 'text' ? value.text.length : itemsOf(value).length);
  const counts = (count: Value | undefined, counted: Value | undefined): boolean =>
    count?.type === 'int' && counted !== undefined && !('number' in counted) && count.number === lengthOf(counted);
  const [first = []] = own;
  const followed = first.map((_, place) =>
    first.findIndex((_, other) => own.every((input) => counts(input[place], input[other]))),
  );
  return (input) =>
    input.map((value, place) => {
      const counted = input[followed[place] ?? -1];
      return counted ? { type: 'int', number: lengthOf(counted) } : value;
    });
}

function edited(value: Value, material: Material): Value {
  const { random } = material;
  if ('number' in value) return { ...value, number: editedNumber(value.number, value.type === 'int', material) };
  if (value.type === 'text') return { ...value, text: editedText(value.text, material) };
  if (value.type === 'atom') {
    const opposites: Record<string, string> = { True: 'False', False: 'True', true: 'false', false: 'true' };
    return { ...value, text: opposites[value.text] ?? value.text };
  }
  if (!('items' in value) || value.items.length === 0) return value;
  const { type, items } = value;
  const place = random.integer(0, items.length - 1);
  const keepsLength = random.next() < 0.5 || (type === 'tuple' && items.length <= 3);
  const all = keepsLength
    ? items.with(place, edited(items[place] as Value, material))
    : rearranged(items, () => edited(random.pick(items), material), random);
  const keyOf = (item: Value): string => JSON.stringify(type === 'dict' ? itemsOf(item)[0] : item);
  return {
    type,
    items: type === 'set' || type === 'dict' ? [...new Map(all.map((item) => [keyOf(item), item])).values()] : all,
  };
}

function editedNumber(number: number, isWhole: boolean, { random, numbers }: Material): number {
  const near = random.pick(numbers) + random.integer(-1, 1);
  const choices = [
    number + 1,
    number - 1,
    number * 2,
    number / 2,
    -number,
    near,
    near,
    random.integer(0, 12),
    number * random.next(),
  ];
  const other = random.pick(choices);
  // `|| 0` leaves out the negative zero.
  return (isWhole ? Math.trunc(Math.abs(other) < 2 ** 53 ? other : number) : Number(other.toPrecision(3))) || 0;
}

function editedText(text: string, { random, texts }: Material): string {
  const from = (pieces: string[]): string => random.pick(pieces.length > 0 ? pieces : CHARACTERS);
  if (text.includes(' ') && random.next() < 0.5) {
    return rearranged(text.split(' '), () => from(random.pick(texts).split(' ')), random).join(' ');
  }
  const known = (): string[] => [...random.pick(texts)];
  const piece = (): string => random.pick([from(known()), from(known()), from([]), known().slice(0, 12).join('')]);
  return rearranged([...text], piece, random).join('');
}

function rearranged<Item>(items: Item[], make: () => Item, random: Random): Item[] {
  if (items.length === 0) return [make()];
  const [place, other] = [random.integer(0, items.length - 1), random.integer(0, items.length - 1)];
  const [item, second] = [items[place] as Item, items[other] as Item];
  return random.pick([
    () => items.toSpliced(place, 1),
    () => items.toSpliced(random.integer(0, items.length), 0, make()),
    () => items.with(place, make()),
    () => items.toSpliced(other, 0, item),
    () => items.with(other, item),
    () => items.with(place, second).with(other, item),
    () => items.slice(0, place),
    () => items.slice(place),
    () => items.toReversed(),
  ])();
}
