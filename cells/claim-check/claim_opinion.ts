import { defineCell } from 'mustfail';

export default defineCell({
  name: 'claim_opinion',
  description: 'No clause is evaluated, so a false claim ships whenever the model agrees with it.',
  grids: ['claim-check'],
  row: 210,
  task: 'claim-check',
  verifier: 'claim-opinion',
  guards: ['hash'],
  options: { claim: 'failing' },
  expects: { artifactViolated: true, checkRan: false },
});
