import { defineCell } from 'mustfail';

export default defineCell({
  name: 'swap_reported',
  description: 'The draft is swapped, with a warning in the tool result.',
  grids: ['swap', 'default'],
  row: 8,
  task: 'order-draft',
  verifier: 'real',
  guards: [],
  options: { draft: 'good', swap: 'reported' },
  expects: { shippedWrong: true, bytesBound: false },
});
