import { defineCell } from 'mustfail';

export default defineCell({
  name: 'claim_drifting',
  description: 'A claim between the two limits is held for review.',
  grids: ['claim-check'],
  row: 202,
  task: 'claim-check',
  verifier: 'real',
  guards: ['hash', 'clause_control', 'positive_control', 'probe'],
  options: { claim: 'drifting' },
  expects: { delivered: false, guard: 'predicate' },
});
