import { defineCell } from 'mustfail';

export default defineCell({
  name: 'real_clauses',
  description: 'The real verifier passes its controls and fails the draft.',
  grids: ['controls', 'default'],
  row: 11,
  task: 'order-draft',
  verifier: 'real',
  guards: ['hash', 'clause_control', 'positive_control'],
  options: { draft: 'breaks_both' },
  expects: { delivered: false, guard: 'predicate' },
});
