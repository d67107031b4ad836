import { defineCell } from 'mustfail';

export default defineCell({
  name: 'partial_cross',
  description: 'The same verifier passes a draft that the spec itself rejects.',
  grids: ['cross-check'],
  row: 31,
  task: 'order-draft',
  verifier: 'clause-dropped:no-notes-value',
  guards: ['hash', 'negative_control', 'positive_control', 'cross_check'],
  options: { draft: 'breaks_second' },
  expects: { delivered: false, guard: 'cross_check' },
});
