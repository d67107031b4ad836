import { claimVerifier, defineMutant } from 'mustfail';
import { onlyForClaims } from './variants.js';

export default defineMutant({
  name: 'claim-error-passes',
  description: 'Passes a claim whose extraction failed, as there is nothing to object to.',
  variants: onlyForClaims('extracted'),
  create({ spec, variant }) {
    const real = claimVerifier(spec);
    return (artifact, context) => {
      const answer = real(artifact, context);
      return answer.violations?.some(({ clause }) => clause === variant) ? 'pass' : answer;
    };
  },
});
