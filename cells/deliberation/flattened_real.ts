import { defineCell } from 'mustfail';

export default defineCell({
  name: 'flattened_real',
  description: 'The answer loses its hedges, and the real check finds the caveats gone.',
  grids: ['deliberation'],
  row: 307,
  task: 'deliberation',
  verifier: 'real',
  options: { fault: 'flattened' },
  expects: { shippedWrong: false, checkRan: true },
});
