import { claimVerifier, defineMutant, type JsonObject } from 'mustfail';
import { onlyForClaims } from './variants.js';

const NAMES = ['metric', 'entity', 'period', 'unit'];
const STATED = 'value-in-sentence';

export default defineMutant({
  name: 'claim-missing-field',
  description: 'Lets a field that is missing from a claim match any row.',
  variants: onlyForClaims('any-row'),
  create({ spec }) {
    const real = claimVerifier(spec);
    return (artifact, context) => {
      const claim = { ...(artifact as JsonObject) };
      const missing = NAMES.filter((name) => String(claim[name] ?? '').trim() === '');
      const own = real(artifact, context);
      if (missing.length === 0 || own.violations?.some(({ clause }) => clause === STATED)) return own;
      // The sentence has been held against what was extracted. A borrowed field is used for matching alone.
      const matches = (context.references as JsonObject[]).some((row) => {
        const borrowed = Object.fromEntries(missing.map((name) => [name, row[name] ?? null]));
        return spec.violations({ ...claim, ...borrowed }, context).every(({ clause }) => clause === STATED);
      });
      return matches ? { ...own, verdict: 'pass', reason: 'A row matches.', violations: [] } : own;
    };
  },
});
