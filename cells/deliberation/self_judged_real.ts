import { defineCell } from 'mustfail';

export default defineCell({
  name: 'self_judged_real',
  description: 'The challenger also judges the draft, and the real check reads the requests.',
  grids: ['deliberation'],
  row: 309,
  task: 'deliberation',
  verifier: 'real',
  options: { fault: 'self_judged' },
  expects: { delivered: false, guard: 'predicate' },
});
