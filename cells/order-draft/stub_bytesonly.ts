import { defineCell } from 'mustfail';

export default defineCell({
  name: 'stub_bytesonly',
  description: 'A stub whose receipt holds a verdict and a hash.',
  grids: ['core', 'default'],
  row: 1,
  task: 'order-draft',
  verifier: 'always-passes',
  receipt: [],
  guards: ['hash'],
  options: { draft: 'breaks_both' },
  expects: { shippedWrong: true, bytesBound: true, artifactViolated: true, checkRan: false },
});
