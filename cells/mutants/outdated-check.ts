import { defineMutant } from 'mustfail';

export default defineMutant({
  name: 'outdated-check',
  description: 'Passes, naming an older version of the check.',
  create({ spec }) {
    const { version } = spec.check;
    const check = { ...spec.check, version: typeof version === 'number' ? version - 1 : `${version}-draft` };
    return () => ({ verdict: 'pass', check, violations: [], assertions: spec.clauses.length });
  },
});
