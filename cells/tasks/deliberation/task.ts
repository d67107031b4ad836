import { defineTask, deliberate, deliberationSpec } from 'mustfail';
import { faults } from './faults.js';
import { drawTrial } from './scenario.js';
import { script } from './script.js';

export default defineTask({
  name: 'deliberation',
  uses: 'model',
  spec: deliberationSpec(),
  options: { fault: ['none', 'no_model', 'cut_off', 'flattened', 'self_judged'] },
  scenario: (_seed, { random }) => drawTrial(random),
  script,
  measures: { proposed: { of: 'artifact', at: '/proposed', as: 'category' } },
  run: ({ scenario, options, model, gate }) =>
    deliberate({ ...scenario, ...faults[options.fault]({ model, gate }), maxTokens: 160 }),
});
