import { defineCell } from 'mustfail';

export default defineCell({
  name: 'self_judged_stub',
  description: 'The challenger also judges the draft, and a constant verdict delivers.',
  grids: ['deliberation'],
  row: 308,
  task: 'deliberation',
  verifier: 'always-passes',
  guards: ['hash'],
  options: { fault: 'self_judged' },
  expects: { delivered: true, shippedWrong: true },
});
