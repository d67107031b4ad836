import { defineCell } from 'mustfail';

export default defineCell({
  name: 'claim_failing',
  description: 'A claim past the review limit is refused.',
  grids: ['claim-check'],
  row: 203,
  task: 'claim-check',
  verifier: 'real',
  guards: ['hash', 'clause_control', 'positive_control', 'probe'],
  options: { claim: 'failing' },
  expects: { delivered: false, guard: 'predicate' },
});
