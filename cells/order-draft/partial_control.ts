import { defineCell } from 'mustfail';

export default defineCell({
  name: 'partial_control',
  description: 'Half a check still fails the fixed control.',
  grids: ['controls', 'default'],
  row: 16,
  task: 'order-draft',
  verifier: 'clause-dropped:no-notes-value',
  guards: ['hash', 'negative_control'],
  options: { draft: 'breaks_second' },
  expects: { shippedWrong: true },
});
