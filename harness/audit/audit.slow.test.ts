import { expect, it } from 'vitest';
import { drawAll } from '../sources/spec/controls.js';
import { prepareControls } from '../sources/spec/source.js';
import { runAudit } from './audit.js';
import { planOf } from './request.js';
import { reasonable, spec } from './testing/refund.js';

it('accuses no reasonable verifier on any of 200 seeds', { timeout: 300_000 }, async () => {
  for (let seed = 1; seed <= 200; seed++) {
    // Drawing is the costly part, and is the same for every verifier.
    const drawn = prepareControls(spec, drawAll(spec, seed), planOf({ seed }));
    for (const [name, verifier] of reasonable) {
      const { result, untested } = await runAudit({ spec, verifier, seed }, 'spec', drawn);
      expect([seed, name, result, untested]).toEqual([seed, name, 'pass', []]);
    }
  }
});
