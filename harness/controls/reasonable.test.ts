import { expect, test } from 'vitest';
import { SEEDS } from '../../test/seeds.js';
import { accusations } from './testing/reasonable.js';

test('no correct verifier is accused, nor one that folds case, matches whole tokens or has one more rule', () => {
  expect(accusations(SEEDS)).toEqual([]);
});
