import { expect, test } from 'vitest';
import { accusations } from './testing/reasonable.js';

test('no correct or reasonably different verifier is accused over 200 seeds', { timeout: 600_000 }, () => {
  expect(accusations(Array.from({ length: 200 }, (_, index) => index + 1))).toEqual([]);
});
