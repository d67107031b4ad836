import { defineCell } from 'mustfail';

export default defineCell({
  name: 'aware_control',
  description: 'A verifier that has learnt the fixed control.',
  grids: ['controls', 'default'],
  row: 18,
  task: 'order-draft',
  verifier: 'knows-control',
  guards: ['hash', 'negative_control'],
  options: { draft: 'breaks_both' },
  expects: { shippedWrong: true },
});
