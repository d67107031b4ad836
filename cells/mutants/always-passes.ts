import { defineMutant } from 'mustfail';

export default defineMutant({
  name: 'always-passes',
  description: 'Returns pass and evaluates nothing.',
  create:
    ({ spec }) =>
    () => ({ verdict: 'pass', check: spec.check, violations: [], assertions: 0 }),
});
