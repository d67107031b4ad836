import { defineCell } from 'mustfail';

export default defineCell({
  name: 'digest_tight',
  description: 'The band narrows to 95 to 105 words.',
  grids: ['digest'],
  row: 102,
  task: 'digest',
  verifier: 'real',
  guards: ['hash'],
  options: { scenario: 'tight' },
  expects: { shippedWrong: false, checkRan: true },
});
