import { claimVerifier, defineMutant, type Reference } from 'mustfail';
import { onlyForClaims } from './variants.js';

export default defineMutant({
  name: 'claim-off-by-one',
  description: 'Passes a claim that drifts one unit more than its limit.',
  variants: onlyForClaims('within-limit'),
  create({ spec }) {
    const real = claimVerifier(spec);
    return (artifact, context) => {
      const rows = context.references as Required<Reference>[];
      return real(artifact, { references: rows.map((row) => ({ ...row, passWithin: row.passWithin + 1 })) });
    };
  },
});
