import { defineCell } from 'mustfail';

export default defineCell({
  name: 'digest_stub',
  description: 'A stub delivers a digest of any length.',
  grids: ['digest'],
  row: 104,
  task: 'digest',
  verifier: 'always-passes',
  guards: ['hash'],
  options: { scenario: 'tight' },
  expects: { delivered: true, checkRan: false },
});
