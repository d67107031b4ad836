import { defineCell } from 'mustfail';

export default defineCell({
  name: 'claim_error',
  description: 'The extraction of a false claim is cut off, and the error passes.',
  grids: ['claim-check'],
  row: 206,
  task: 'claim-check',
  verifier: 'claim-error-passes',
  guards: ['hash'],
  options: { claim: 'failing', extraction: 'cut_off' },
  expects: { shippedWrong: true },
});
