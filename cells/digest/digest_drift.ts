import { defineCell } from 'mustfail';

export default defineCell({
  name: 'digest_drift',
  description: 'The counting tool has renamed its argument.',
  grids: ['digest'],
  row: 103,
  task: 'digest',
  verifier: 'real',
  guards: ['hash'],
  options: { scenario: 'drift' },
  expects: { shippedWrong: false, checkRan: true },
});
