import { defineCell } from 'mustfail';

export default defineCell({
  name: 'trivial_clauses',
  description: 'Trivial assertions meet a control a clause.',
  grids: ['controls', 'default'],
  row: 15,
  task: 'order-draft',
  verifier: 'trivial-assertion',
  guards: ['hash', 'clause_control'],
  options: { draft: 'breaks_both' },
  expects: { delivered: false, guard: 'clause_control' },
});
