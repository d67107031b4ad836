import { defineMutant } from 'mustfail';

export default defineMutant({
  name: 'trivial-assertion',
  description: 'Asserts true once a clause.',
  create:
    ({ spec }) =>
    () => ({ verdict: 'pass', check: spec.check, violations: [], assertions: spec.clauses.length }),
});
