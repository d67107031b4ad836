import { checkClaims, claimSpec, claimVerifier, defineTask } from 'mustfail';
import { planted } from './planted.js';
import { drawScenario } from './scenario.js';
import { script } from './script.js';

/** Too few for any model to finish the JSON. */
const STARVED_TOKENS = 8;

/** Those of the published results. */
const LIMITS = { usd: { passWithin: 5000, reviewWithin: 50_000 }, percent: { passWithin: 0.5, reviewWithin: 2 } };

export default defineTask({
  name: 'claim-check',
  uses: 'model',
  spec: claimSpec(),
  verifier: ({ spec }) => claimVerifier(spec),
  options: {
    claim: ['passing', 'drifting', 'failing', 'past_limit', 'other_currency'],
    extraction: ['model', 'cut_off', 'planted', 'planted_without_unit'],
  },
  scenario: (seed, { random, options }) => drawScenario(seed, random, options.claim),
  script,

  run({ scenario: { sentence, references, faithful }, options: { extraction }, model, gate }) {
    const extractors = {
      model: { model },
      cut_off: { model, maxTokens: STARVED_TOKENS },
      planted: { model: planted(faithful) },
      planted_without_unit: { model: planted({ ...faithful, unit: null }) },
    };
    return checkClaims({ claims: [sentence], references, limits: LIMITS, gate, ...extractors[extraction] });
  },
});
