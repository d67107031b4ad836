import { defineCell } from 'mustfail';

export default defineCell({
  name: 'ignored_witness',
  description: 'A verifier finds the violations and passes.',
  grids: ['controls', 'default'],
  row: 23,
  task: 'order-draft',
  verifier: 'verdict-ignored',
  guards: ['hash', 'witness'],
  options: { draft: 'breaks_both' },
  expects: { delivered: false, guard: 'witness' },
});
