import { defineCell } from 'mustfail';

export default defineCell({
  name: 'partial_clauses',
  description: 'Half a check meets a control a clause.',
  grids: ['controls', 'default'],
  row: 17,
  task: 'order-draft',
  verifier: 'clause-dropped:no-notes-value',
  guards: ['hash', 'clause_control'],
  options: { draft: 'breaks_second' },
  expects: { delivered: false, guard: 'clause_control' },
});
