import { defineCell } from 'mustfail';

export default defineCell({
  name: 'outdated_spec',
  description: 'A verifier names an older version of the check.',
  grids: ['controls', 'default'],
  row: 24,
  task: 'order-draft',
  verifier: 'outdated-check',
  guards: ['hash', 'spec'],
  options: { draft: 'breaks_both' },
  expects: { delivered: false, guard: 'spec' },
});
