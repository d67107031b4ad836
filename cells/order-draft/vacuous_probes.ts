import { defineCell } from 'mustfail';

export default defineCell({
  name: 'vacuous_probes',
  description: 'The same verifier meets an empty probe.',
  grids: ['probes'],
  row: 27,
  task: 'order-draft',
  verifier: 'vacuous-on-empty',
  guards: ['hash', 'clause_control', 'positive_control', 'probe'],
  options: { draft: 'empty' },
  expects: { delivered: false, guard: 'probe' },
});
