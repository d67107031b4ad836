import { defineCell } from 'mustfail';

export default defineCell({
  name: 'claim_limit_clauses',
  description: 'A limit that is off by one meets a control just past it.',
  grids: ['claim-check'],
  row: 209,
  task: 'claim-check',
  verifier: 'claim-off-by-one',
  guards: ['hash', 'clause_control'],
  options: { claim: 'past_limit', extraction: 'planted' },
  expects: { delivered: false, guard: 'clause_control' },
});
