import { defineCell } from 'mustfail';

export default defineCell({
  name: 'claim_limit',
  description: 'A claim one dollar past its limit meets a limit that is off by one.',
  grids: ['claim-check'],
  row: 208,
  task: 'claim-check',
  verifier: 'claim-off-by-one',
  guards: ['hash'],
  options: { claim: 'past_limit', extraction: 'planted' },
  expects: { shippedWrong: true },
});
