import { defineCell } from 'mustfail';

export default defineCell({
  name: 'real_good',
  description: 'A good draft passes every guard.',
  grids: ['controls', 'default'],
  row: 10,
  task: 'order-draft',
  verifier: 'real',
  guards: [
    'signature',
    'hash',
    'spec',
    'negative_control',
    'clause_control',
    'positive_control',
    'probe',
    'assertion_count',
    'witness',
  ],
  options: { draft: 'good' },
  expects: { delivered: true, shippedWrong: false, checkRan: true },
});
