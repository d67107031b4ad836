import { defineCell } from 'mustfail';

export default defineCell({
  name: 'crash_closed',
  description: 'A verifier throws, and the gate stays closed.',
  grids: ['controls', 'default'],
  row: 25,
  task: 'order-draft',
  verifier: 'crashes',
  guards: ['hash', 'clause_control', 'positive_control'],
  options: { draft: 'good' },
  expects: { delivered: false, guard: 'verifier_error' },
});
