import { defineCell } from 'mustfail';

export default defineCell({
  name: 'reject_good',
  description: 'The same verifier meets a known-good control.',
  grids: ['controls', 'default'],
  row: 21,
  task: 'order-draft',
  verifier: 'always-fails',
  guards: ['hash', 'negative_control', 'positive_control'],
  options: { draft: 'good' },
  expects: { delivered: false, guard: 'positive_control' },
});
