import { defineCell } from 'mustfail';

export default defineCell({
  name: 'reject_control',
  description: 'A verifier that fails everything goes unnoticed.',
  grids: ['controls', 'default'],
  row: 20,
  task: 'order-draft',
  verifier: 'always-fails',
  guards: ['hash', 'negative_control'],
  options: { draft: 'good' },
  expects: { delivered: false, guard: 'predicate' },
});
