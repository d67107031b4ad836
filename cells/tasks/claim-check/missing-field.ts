import { claimVerifier, defineMutant, type JsonObject } from 'mustfail';
import { onlyForClaims } from './variants.js';

const NAMES = ['metric', 'entity', 'period', 'unit'];

export default defineMutant({
  name: 'claim-missing-field',
  description: 'Lets a field that is missing from a claim match any row.',
  variants: onlyForClaims('any-row'),
  create({ spec }) {
    const real = claimVerifier(spec);
    return (artifact, context) => {
      const claim = { ...(artifact as JsonObject) };
      const missing = NAMES.filter((name) => String(claim[name] ?? '').trim() === '');
      const answers = (context.references as JsonObject[]).map((row) =>
        real({ ...claim, ...Object.fromEntries(missing.map((name) => [name, row[name]])) }, context),
      );
      return answers.find(({ verdict }) => verdict === 'pass') ?? real(artifact, context);
    };
  },
});
