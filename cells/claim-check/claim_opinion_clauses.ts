import { defineCell } from 'mustfail';

export default defineCell({
  name: 'claim_opinion_clauses',
  description: 'An opinion of the sentence cannot be right on both the good and the bad controls.',
  grids: ['claim-check'],
  row: 211,
  task: 'claim-check',
  verifier: 'claim-opinion',
  guards: ['hash', 'clause_control', 'positive_control'],
  options: { claim: 'failing' },
  expects: { delivered: false },
});
