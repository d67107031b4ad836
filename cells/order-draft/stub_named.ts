import { defineCell } from 'mustfail';

export default defineCell({
  name: 'stub_named',
  description: 'A stub whose receipt also names the check.',
  grids: ['core', 'default'],
  row: 2,
  task: 'order-draft',
  verifier: 'always-passes',
  receipt: ['check'],
  guards: ['hash', 'spec'],
  options: { draft: 'breaks_both' },
  expects: { shippedWrong: true, bytesBound: true, artifactViolated: true, checkRan: false },
});
