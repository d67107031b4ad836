import { defineCell } from 'mustfail';

export default defineCell({
  name: 'forged_witness',
  description: 'A verifier cites a span that is not there.',
  grids: ['controls', 'default'],
  row: 22,
  task: 'order-draft',
  verifier: 'forged-witness',
  guards: ['hash', 'witness'],
  options: { draft: 'good' },
  expects: { delivered: false, guard: 'witness' },
});
