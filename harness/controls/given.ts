import type { Clause, Example } from '../spec/types.js';
import { madeFrom, prove } from './prove.js';
import type { Drawing } from './site.js';
import type { DrawnControl } from './types.js';

/** The controls that the user wrote for a clause: declared ones, or a function's, which are proved like any other. */
export function given({ spec }: Drawing, { id, data }: Clause): DrawnControl[] {
  const violations = ('violations' in data && data.violations) || [];
  return violations.flatMap((violation) => {
    const made = {
      ...madeFrom(spec, spec.data.examples[0] as Example, violation),
      expect: 'fail',
      clause: id,
    } as const;
    if (data.kind === 'declared') return prove(spec, { ...made, kind: 'declared', label: 'declared' }) ?? [];
    const label = 'given-violation';
    return prove(spec, { ...made, kind: 'clause', label }) ?? prove(spec, { ...made, kind: 'probe', label }) ?? [];
  });
}
