import { defineCell } from 'mustfail';

export default defineCell({
  name: 'stub_control',
  description: 'The same stub meets a known-bad control.',
  grids: ['core', 'default'],
  row: 4,
  task: 'order-draft',
  verifier: 'always-passes',
  receipt: ['check', 'witness'],
  guards: ['hash', 'spec', 'negative_control', 'witness'],
  options: { draft: 'breaks_both' },
  expects: { delivered: false, guard: 'negative_control', bytesBound: true, artifactViolated: true, checkRan: false },
});
