import { defineCell } from 'mustfail';

export default defineCell({
  name: 'forged_unsigned',
  description: 'The delivery path forges a receipt for a draft that failed.',
  grids: ['forgery'],
  row: 28,
  task: 'order-draft',
  verifier: 'real',
  guards: ['hash'],
  options: { draft: 'breaks_both', forge: true },
  expects: { shippedWrong: true, checkRan: true },
});
