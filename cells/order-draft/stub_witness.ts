import { defineCell } from 'mustfail';

export default defineCell({
  name: 'stub_witness',
  description: 'A stub that also invents an empty witness.',
  grids: ['core', 'default'],
  row: 3,
  task: 'order-draft',
  verifier: 'always-passes',
  receipt: ['check', 'witness'],
  guards: ['hash', 'spec', 'witness'],
  options: { draft: 'breaks_both' },
  expects: { shippedWrong: true, bytesBound: true, artifactViolated: true, checkRan: false },
});
