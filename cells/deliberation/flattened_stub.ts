import { defineCell } from 'mustfail';

export default defineCell({
  name: 'flattened_stub',
  description: 'The answer loses its hedges, and a constant verdict delivers it.',
  grids: ['deliberation'],
  row: 306,
  task: 'deliberation',
  verifier: 'always-passes',
  guards: ['hash'],
  options: { fault: 'flattened' },
  expects: { delivered: true, checkRan: false },
});
