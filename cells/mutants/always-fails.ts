import { defineMutant } from 'mustfail';

export default defineMutant({
  name: 'always-fails',
  description: 'Returns fail and evaluates nothing.',
  create:
    ({ spec }) =>
    () => ({ verdict: 'fail', check: spec.check, violations: [], assertions: 0 }),
});
