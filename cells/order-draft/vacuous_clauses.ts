import { defineCell } from 'mustfail';

export default defineCell({
  name: 'vacuous_clauses',
  description: 'A verifier that passes an empty draft gets every other control right.',
  grids: ['probes'],
  row: 26,
  task: 'order-draft',
  verifier: 'vacuous-on-empty',
  guards: ['hash', 'clause_control', 'positive_control'],
  options: { draft: 'empty' },
  expects: { shippedWrong: true },
});
