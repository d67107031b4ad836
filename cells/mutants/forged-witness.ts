import { defineMutant } from 'mustfail';

export default defineMutant({
  name: 'forged-witness',
  description: 'Always fails, citing a plausible span that is not there.',
  create:
    ({ spec, random }) =>
    () => ({
      verdict: 'fail',
      check: spec.check,
      violations: [{ clause: random.pick(spec.clauses).id, span: `OLD-${random.integer(10_000, 99_999)}` }],
      assertions: spec.clauses.length,
    }),
});
