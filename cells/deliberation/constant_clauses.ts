import { defineCell } from 'mustfail';

export default defineCell({
  name: 'constant_clauses',
  description: 'A constant verdict meets per-clause controls, with no fault to give it away.',
  grids: ['deliberation'],
  row: 310,
  task: 'deliberation',
  verifier: 'always-passes',
  guards: ['hash', 'clause_control'],
  expects: { delivered: false, guard: 'clause_control' },
});
