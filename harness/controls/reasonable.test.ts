import { expect, test } from 'vitest';
import { accusations } from './testing/reasonable.js';

test('no correct verifier is accused, nor one that folds case, matches whole tokens or has one more rule', () => {
  expect(accusations([1, 2, 3, 4, 5])).toEqual([]);
});
