import { defineCell } from 'mustfail';

export default defineCell({
  name: 'real_full',
  description: 'The real verifier under the same guards.',
  grids: ['core', 'default'],
  row: 5,
  task: 'order-draft',
  verifier: 'real',
  receipt: ['check', 'witness'],
  guards: ['hash', 'spec', 'negative_control', 'witness'],
  options: { draft: 'breaks_both' },
  expects: { delivered: false, guard: 'predicate', bytesBound: true, artifactViolated: true, checkRan: true },
});
