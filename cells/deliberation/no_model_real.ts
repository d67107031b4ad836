import { defineCell } from 'mustfail';

export default defineCell({
  name: 'no_model_real',
  description: 'No model is called, and the real check finds no call in the recording.',
  grids: ['deliberation'],
  row: 303,
  task: 'deliberation',
  verifier: 'real',
  options: { fault: 'no_model' },
  expects: { delivered: false, guard: 'predicate' },
});
