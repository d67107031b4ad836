import { defineCell } from 'mustfail';

export default defineCell({
  name: 'digest_stub_clauses',
  description: 'The same stub meets a control a clause.',
  grids: ['digest'],
  row: 105,
  task: 'digest',
  verifier: 'always-passes',
  guards: ['hash', 'clause_control'],
  options: { scenario: 'tight' },
  expects: { delivered: false, guard: 'clause_control' },
});
