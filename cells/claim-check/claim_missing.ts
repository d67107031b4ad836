import { defineCell } from 'mustfail';

export default defineCell({
  name: 'claim_missing',
  description: 'A claim in yen loses its unit, and matches a row in dollars.',
  grids: ['claim-check'],
  row: 204,
  task: 'claim-check',
  verifier: 'claim-missing-field',
  guards: ['hash'],
  options: { claim: 'other_currency', extraction: 'planted_without_unit' },
  expects: { shippedWrong: true },
});
