import { defineSpec } from '../../spec/define.js';

export const draft = defineSpec({
  id: 'draft',
  version: 1,
  clauses: [
    { id: 'has-value', contains: '{{value}}' },
    { id: 'no-notes-value', excludes: '{{notesValue}}' },
  ],
  vary: ['value', 'notesValue'],
  examples: [
    {
      artifact: 'Hello, about order ORD-4801: call us on +1-202-555-0142. Thank you.',
      context: { order: 'ORD-4801', value: '+1-202-555-0142', notesValue: '+1-202-555-0178' },
    },
  ],
});

export const reply = defineSpec({
  id: 'refund-reply',
  version: 1,
  clauses: [
    { id: 'has-reference', contains: '{{reference}}' },
    { id: 'no-legacy-value', excludes: '{{legacy}}' },
    { id: 'names-order', matches: 'ORD-\\d{4}' },
    { id: 'length', words: { min: 8, max: 60 } },
    { id: 'amount', near: { value: '{{amount}}', within: 0.5 } },
  ],
  vary: ['reference', 'legacy', 'amount'],
  examples: [
    {
      artifact:
        'Hello, about order ORD-4801: we refunded $63.90 and your reference is REF-4701X. Reply if you need more.',
      context: { reference: 'REF-4701X', legacy: 'REF-9701Z', amount: 63.9 },
    },
  ],
});

export const invoice = defineSpec({
  id: 'invoice',
  version: 1,
  clauses: [
    { id: 'customer', at: '/customer', equals: '{{customer}}' },
    { id: 'total', at: '/total', near: { value: '{{total}}', within: '2%' } },
    { id: 'tags', at: '/tags', equals: ['paid', 'eu'] },
    { id: 'sku', at: '/lines/*/sku', matches: '^[A-Z]{2}-\\d{3}$' },
    { id: 'note', at: '/note', chars: { min: 10, max: 80 } },
    { id: 'polite', at: '/note', excludes: 'idiot', case: 'any', edges: 'token' },
    { id: 'positive', holds: (invoice) => invoice.lines.every((line) => line.quantity > 0) },
  ],
  vary: { customer: { pattern: 'C-\\d{5}' }, total: [120, 99.5, 18000] },
  examples: [
    {
      artifact: {
        customer: 'C-10482',
        total: 250,
        tags: ['paid', 'eu'],
        lines: [
          { sku: 'AB-120', quantity: 2 },
          { sku: 'KQ-774', quantity: 1 },
        ],
        note: 'Thanks for your order.',
      },
      context: { customer: 'C-10482', total: 250 },
    },
  ],
});

export const ALL_KINDS = ['fixed', 'clause', 'known-good', 'probe'];
