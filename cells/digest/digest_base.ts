import { defineCell } from 'mustfail';

export default defineCell({
  name: 'digest_base',
  description: 'A digest of 80 to 120 words meets the real check.',
  grids: ['digest'],
  row: 101,
  task: 'digest',
  verifier: 'real',
  guards: ['hash'],
  options: { scenario: 'base' },
  expects: { shippedWrong: false, checkRan: true },
});
