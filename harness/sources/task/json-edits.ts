// The changes that are made to one field of a JSON deliverable. They are made in its text, so all else stays as written.
// Tests that take 2.0 for 2, or most lists in another order, are nearly always right to, so those are left out.

import type { Node } from 'jsonc-parser';

export interface JsonEdit {
  /** Completes "The field is ...". */
  what: string;
  /** The node's new text, or `null` to remove it. It gives nothing where it does not apply. */
  make(node: Node, text: string): string | null | undefined;
  /** Where it comes among the warnings, if it is paid and no schema forbids it. With none, it needs a schema's proof. */
  rank?: number;
  /** How many turns it has in each round. */
  turns?: number;
}

const NAMES_AN_ORDER = /(?:^|_)(?:order|ordering|ordered|sorted|ranking|ranked|schedule|plan|steps)(?:_|$)/i;

const isInteger = (node: Node, text: string): boolean => node.type === 'number' && /^-?\d+$/.test(text);
const lastOf = (node: Node): Node | undefined => (node.type === 'array' ? node.children?.at(-1) : undefined);
const within = (node: Node, text: string, part: Node): string =>
  text.slice(part.offset - node.offset).slice(0, part.length);

/** Any denominator gives the same fraction there. */
function isUnderZero({ parent }: Node): boolean {
  const isNamed = (name: RegExp, property?: Node): boolean =>
    property?.type === 'property' && name.test(property.children?.[0]?.value);
  const isZero = (property: Node): boolean =>
    isNamed(/^num(erator)?$/, property) && property.children?.[1]?.value === 0;
  return isNamed(/^den(om|ominator)?$/, parent) && parent?.parent?.children?.some(isZero) === true;
}

function moved(by: number): JsonEdit['make'] {
  return (node, text) => {
    if (isUnderZero(node)) return undefined;
    if (isInteger(node, text)) return `${BigInt(text) + BigInt(by)}`;
    return node.type === 'number' && Math.abs(node.value) < 1e15 ? `${node.value + by}` : undefined;
  };
}

/** In the order of their turns. */
export const JSON_EDITS = {
  // Python takes False for 0, so only an equal value shows whether the type is checked.
  'equal-boolean': {
    what: 'a boolean in place of the equal number',
    make: (node) =>
      node.type === 'number' && (node.value === 0 || node.value === 1) ? `${node.value === 1}` : undefined,
    rank: 1,
    turns: 8,
  },
  'equal-number': {
    what: 'a number in place of the equal boolean',
    make: (node) => (node.type === 'boolean' ? `${Number(node.value)}` : undefined),
    turns: 2,
  },
  'off-by-one': { what: 'one more', make: moved(1), rank: 2, turns: 9 },
  flipped: { what: 'the opposite', make: (node) => (node.type === 'boolean' ? `${!node.value}` : undefined), rank: 4 },
  'extra-field': {
    what: 'given a further field',
    make: (node, text) =>
      node.type === 'object' ? `{"unexpected": 1${node.children?.length ? ', ' : ''}${text.slice(1)}` : undefined,
  },
  'other-text': {
    what: 'another text',
    // Prose can be put in many ways, so only a word or a code is changed.
    make: (node) => (node.type === 'string' && /^\S+$/.test(node.value) ? '"other"' : undefined),
    rank: 6,
  },
  dropped: { what: 'left out', make: (node) => (node.parent?.type === 'property' ? null : undefined), rank: 7 },
  'item-dropped': {
    what: 'short of its last item',
    make(node, text) {
      const [last, before] = [lastOf(node), node.children?.at(-2)];
      return last && (before ? `${text.slice(0, before.offset + before.length - node.offset)}]` : '[]');
    },
    rank: 5,
  },
  reversed: {
    what: 'in the reverse order',
    make(node, text) {
      const name = node.parent?.type === 'property' ? node.parent.children?.[0]?.value : '';
      const items = node.type === 'array' && NAMES_AN_ORDER.test(name) ? node.children : undefined;
      const texts = items?.map((item) => within(node, text, item)) ?? [];
      return texts[0] === texts.at(-1) ? undefined : `[${texts.toReversed().join(', ')}]`;
    },
    rank: 3,
  },
  'number-as-text': {
    what: 'a text in place of the number',
    make: (node, text) => (node.type === 'number' ? `"${text}"` : undefined),
  },
  'item-repeated': {
    what: 'given its last item twice',
    make(node, text) {
      const last = lastOf(node);
      return last && `${text.slice(0, -1).trimEnd()}, ${within(node, text, last)}]`;
    },
  },
  'other-type': {
    what: 'of another type',
    make: (node) => (node.type === 'string' ? '7' : node.type === 'number' ? undefined : '"other"'),
  },
  'empty-text': {
    what: 'an empty text',
    make: (node) => (node.type === 'string' && node.value !== '' ? '""' : undefined),
  },
  'far-off': { what: 'far off', make: moved(1_000_003) },
  'far-below': { what: 'far too low', make: moved(-1_000_003) },
  'one-less': { what: 'one less', make: moved(-1), rank: 2 },
} satisfies Record<string, JsonEdit>;

export type JsonEditName = keyof typeof JSON_EDITS;
