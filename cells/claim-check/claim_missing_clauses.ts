import { defineCell } from 'mustfail';

export default defineCell({
  name: 'claim_missing_clauses',
  description: 'A missing field that matches any row meets a control for each field.',
  grids: ['claim-check'],
  row: 205,
  task: 'claim-check',
  verifier: 'claim-missing-field',
  guards: ['hash', 'clause_control'],
  options: { claim: 'other_currency', extraction: 'planted_without_unit' },
  expects: { delivered: false, guard: 'clause_control' },
});
