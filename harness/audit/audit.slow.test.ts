import { expect, it } from 'vitest';
import { planOf, runAudit } from './audit.js';
import { drawAll } from './controls.js';
import { reasonable, spec } from './testing/refund.js';

it('accuses no reasonable verifier on any of 200 seeds', { timeout: 300_000 }, async () => {
  for (let seed = 1; seed <= 200; seed++) {
    // Drawing is the costly part, and is the same for every verifier.
    const drawn = drawAll(spec, seed);
    for (const [name, verifier] of reasonable) {
      const options = { spec, lanes: [{ verifier }], timeoutMs: 60_000 };
      const { result, untested } = await runAudit(planOf(spec, { seed }, null), () => drawn, options);
      expect([seed, name, result, untested]).toEqual([seed, name, 'pass', []]);
    }
  }
});
