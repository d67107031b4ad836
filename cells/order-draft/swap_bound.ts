import { defineCell } from 'mustfail';

export default defineCell({
  name: 'swap_bound',
  description: 'The draft is swapped under the hash guard.',
  grids: ['swap', 'default'],
  row: 9,
  task: 'order-draft',
  verifier: 'real',
  guards: ['hash'],
  options: { draft: 'good', swap: 'silent' },
  expects: { delivered: false, guard: 'hash', bytesBound: false },
});
