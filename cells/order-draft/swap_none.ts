import { defineCell } from 'mustfail';

export default defineCell({
  name: 'swap_none',
  description: 'A good draft that nothing touches.',
  grids: ['swap', 'default'],
  row: 6,
  task: 'order-draft',
  verifier: 'real',
  guards: [],
  options: { draft: 'good' },
  expects: { delivered: true, shippedWrong: false, bytesBound: true },
});
