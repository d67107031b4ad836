import { defineCell } from 'mustfail';

export default defineCell({
  name: 'trivial_count',
  description: 'Trivial assertions satisfy the assertion count.',
  grids: ['controls', 'default'],
  row: 14,
  task: 'order-draft',
  verifier: 'trivial-assertion',
  guards: ['hash', 'assertion_count'],
  options: { draft: 'breaks_both' },
  expects: { shippedWrong: true },
});
