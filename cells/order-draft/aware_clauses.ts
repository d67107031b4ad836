import { defineCell } from 'mustfail';

export default defineCell({
  name: 'aware_clauses',
  description: 'The same verifier meets fresh controls.',
  grids: ['controls', 'default'],
  row: 19,
  task: 'order-draft',
  verifier: 'knows-control',
  guards: ['hash', 'clause_control'],
  options: { draft: 'breaks_both' },
  expects: { delivered: false, guard: 'clause_control' },
});
