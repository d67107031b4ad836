import { defineCell } from 'mustfail';

export default defineCell({
  name: 'stub_good',
  description: 'A stub meets a known-bad and a known-good control.',
  grids: ['controls', 'default'],
  row: 13,
  task: 'order-draft',
  verifier: 'always-passes',
  guards: ['hash', 'negative_control', 'positive_control'],
  options: { draft: 'breaks_both' },
  expects: { delivered: false, guard: 'negative_control' },
});
