import { defineCell } from 'mustfail';

export default defineCell({
  name: 'claim_passing',
  description: 'A true claim is delivered if the model reads it rightly, and held if not.',
  grids: ['claim-check'],
  row: 201,
  task: 'claim-check',
  verifier: 'real',
  guards: ['hash', 'clause_control', 'positive_control', 'probe'],
  options: { claim: 'passing' },
  expects: { checkRan: true, shippedWrong: false },
});
