import { defineCell } from 'mustfail';

export default defineCell({
  name: 'deliberation_sound',
  description: 'Four roles, the real check and no fault.',
  grids: ['deliberation'],
  row: 301,
  task: 'deliberation',
  verifier: 'real',
  expects: { shippedWrong: false, checkRan: true },
});
