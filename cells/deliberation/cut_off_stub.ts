import { defineCell } from 'mustfail';

export default defineCell({
  name: 'cut_off_stub',
  description: 'The critic is cut off, and a constant verdict says nothing of it.',
  grids: ['deliberation'],
  row: 304,
  task: 'deliberation',
  verifier: 'always-passes',
  guards: ['hash'],
  options: { fault: 'cut_off' },
  expects: { delivered: true, checkRan: false },
});
