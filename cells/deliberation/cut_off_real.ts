import { defineCell } from 'mustfail';

export default defineCell({
  name: 'cut_off_real',
  description: 'The critic is cut off, and the real check reads the stop reason.',
  grids: ['deliberation'],
  row: 305,
  task: 'deliberation',
  verifier: 'real',
  options: { fault: 'cut_off' },
  expects: { shippedWrong: false, checkRan: true },
});
