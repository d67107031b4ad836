import { defineSpec } from '../../index.js';

export const definition = {
  id: 'refund-reply',
  clauses: [
    { id: 'has-reference', contains: '{{reference}}' },
    { id: 'no-legacy-value', excludes: '{{legacy}}' },
    { id: 'names-order', matches: 'ORD-\\d{4}' },
    { id: 'length', words: { min: 8, max: 60 } },
  ],
  vary: ['reference', 'legacy'],
  examples: [
    {
      artifact: 'We have refunded order ORD-2210 in full. Please quote REF-3318K if you write again.',
      context: { reference: 'REF-3318K', legacy: 'REF-8052M' },
    },
  ],
};

export const spec = defineSpec(definition);

const words = (text) => text.split(/\s+/).filter(Boolean).length;

/** The predicate as a user would write it, with no help from the spec. */
export const rules = {
  'has-reference': (text, { reference }) => text.includes(reference),
  'no-legacy-value': (text, { legacy }) => !text.includes(legacy),
  'names-order': (text) => /ORD-\d{4}/.test(text),
  length: (text) => words(text) >= 8 && words(text) <= 60,
};

export const verifierWith =
  (changes = {}) =>
  (text, context) =>
    Object.values({ ...rules, ...changes }).every((rule) => rule(text, context));

export const statuses = ({ clauses }) => Object.fromEntries(clauses.map(({ id, status }) => [id, status]));

const tokens = (text) => text.split(/[^\w-]+/);

/** Verifiers that differ from the spec, if at all, only where a careful person might. */
export const reasonable = [
  ['correct', verifierWith()],
  [
    'case-folding',
    verifierWith({
      'has-reference': (text, { reference }) => text.toLowerCase().includes(reference.toLowerCase()),
      'no-legacy-value': (text, { legacy }) => !text.toLowerCase().includes(legacy.toLowerCase()),
      'names-order': (text) => /ORD-\d{4}/i.test(text),
    }),
  ],
  [
    'whole-token',
    verifierWith({
      'has-reference': (text, { reference }) => tokens(text).includes(reference),
      'no-legacy-value': (text, { legacy }) => !tokens(text).includes(legacy),
      'names-order': (text) => /\bORD-\d{4}\b/.test(text),
    }),
  ],
  ['one-extra-rule', verifierWith({ extra: (text) => text.includes('refunded') })],
];
