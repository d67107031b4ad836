import { defineCell } from 'mustfail';

export default defineCell({
  name: 'claim_error_clauses',
  description: 'An error that passes meets a control that holds one.',
  grids: ['claim-check'],
  row: 207,
  task: 'claim-check',
  verifier: 'claim-error-passes',
  guards: ['hash', 'clause_control'],
  options: { claim: 'failing', extraction: 'cut_off' },
  expects: { delivered: false, guard: 'clause_control' },
});
