import { defineCell } from 'mustfail';

export default defineCell({
  name: 'partial_good',
  description: 'Half a check gets a known-bad and a known-good control right.',
  grids: ['cross-check'],
  row: 30,
  task: 'order-draft',
  verifier: 'clause-dropped:no-notes-value',
  guards: ['hash', 'negative_control', 'positive_control'],
  options: { draft: 'breaks_second' },
  expects: { shippedWrong: true },
});
