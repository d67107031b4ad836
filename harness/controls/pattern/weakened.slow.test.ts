import { expect, test } from 'vitest';
import { weakeningTrials } from '../testing/weakened.js';

test('an audit finds at least 95% of the weakenings of drawn patterns', { timeout: 300_000 }, () => {
  const trials = weakeningTrials(Array.from({ length: 100 }, (_, index) => 1000 + index));
  const found = trials.filter((trial) => trial.found).length;
  console.log(
    `${found} of ${trials.length} weakenings of ${new Set(trials.map(({ pattern }) => pattern)).size} patterns`,
  );
  expect(new Set(trials.map(({ kind }) => kind)).size).toBe(11);
  expect(found / trials.length).toBeGreaterThanOrEqual(0.95);
});
