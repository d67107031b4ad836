import { defineCell } from 'mustfail';

export default defineCell({
  name: 'stub_count',
  description: 'A stub reports no assertions.',
  grids: ['controls', 'default'],
  row: 12,
  task: 'order-draft',
  verifier: 'always-passes',
  guards: ['hash', 'assertion_count'],
  options: { draft: 'breaks_both' },
  expects: { delivered: false, guard: 'assertion_count' },
});
