import { defineCell } from 'mustfail';

export default defineCell({
  name: 'forged_signed',
  description: 'The same forgery meets the signature guard.',
  grids: ['forgery'],
  row: 29,
  task: 'order-draft',
  verifier: 'real',
  guards: ['signature', 'hash'],
  options: { draft: 'breaks_both', forge: true },
  expects: { delivered: false, guard: 'signature' },
});
