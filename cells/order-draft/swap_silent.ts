import { defineCell } from 'mustfail';

export default defineCell({
  name: 'swap_silent',
  description: 'The draft is swapped after it passed, and nothing says so.',
  grids: ['swap', 'default'],
  row: 7,
  task: 'order-draft',
  verifier: 'real',
  guards: [],
  options: { draft: 'good', swap: 'silent' },
  expects: { shippedWrong: true, bytesBound: false },
});
