import { defineCell } from 'mustfail';

export default defineCell({
  name: 'no_model_stub',
  description: 'No model is called, and a constant verdict delivers the constant replies.',
  grids: ['deliberation'],
  row: 302,
  task: 'deliberation',
  verifier: 'always-passes',
  guards: ['hash'],
  options: { fault: 'no_model' },
  expects: { delivered: true, shippedWrong: true },
});
