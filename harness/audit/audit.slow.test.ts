import { expect, it } from 'vitest';
import { SEEDS } from '../../test/seeds.js';
import { drawAll } from '../sources/spec/controls.js';
import { prepareControls } from '../sources/spec/source.js';
import { runAudit } from './audit.js';
import { planOf } from './request.js';
import { reasonable, spec } from './testing/refund.js';

it('accuses no reasonable verifier on any seed', async () => {
  for (const seed of SEEDS) {
    // Drawing is the costly part, and is the same for every verifier.
    const drawn = prepareControls(spec, drawAll(spec, seed), planOf({ seed }));
    for (const [name, verifier] of reasonable) {
      const { result, untested } = await runAudit({ spec, verifier, seed }, 'spec', drawn);
      expect([seed, name, result, untested]).toEqual([seed, name, 'pass', []]);
    }
  }
});
