import { defineCell } from 'mustfail';

export default defineCell({
  name: 'digest_off_by_one',
  description: 'A limit that is off by one meets a probe just past it.',
  grids: ['digest'],
  row: 106,
  task: 'digest',
  verifier: 'words-off-by-one',
  guards: ['hash', 'probe'],
  options: { scenario: 'tight' },
  expects: { delivered: false, guard: 'probe' },
});
