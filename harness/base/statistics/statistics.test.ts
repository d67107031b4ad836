// The expected numbers are those of SciPy 1.17.1 and scikit-learn 1.9.1 on the same inputs.
import { expect, it } from 'vitest';
import { kappa, meanShift, spearman, weightedKappa } from './agreement.js';
import { permutationTest, signTest } from './paired.js';

const labels = [1, 2, 3, 4, 5, 3, 3, 2, 5, 4, 1, 2, 4, 4, 5, 1];
const scores = [1, 3, 3, 5, 5, 2, 3, 2, 4, 4, 2, 1, 3, 4, 5, 3];
const ratings = labels.map((label, row) => [label, scores[row]]);
const stratum = (treated, untreated) => ({ treated: [...treated].map(Number), untreated: [...untreated].map(Number) });
const times = (count, item) => Array.from({ length: count }, () => item);

it.each([
  ['cohen_kappa_score', kappa(ratings).value, 0.375609756097561],
  ['cohen_kappa_score with quadratic weights', weightedKappa(ratings).value, 0.8061674008810573],
  ['spearmanr', spearman(ratings).value, 0.8270680823860276],
  ['binomtest', signTest(20, 10), 0.049368573352694525],
  ['binomtest the other way', signTest(3, 9), 0.980712890625],
  ['binomtest on many', signTest(1100, 1000), 0.015360353932121245],
  [
    "binomtest, as McNemar's test",
    permutationTest([...times(20, stratum('1', '0')), ...times(10, stratum('0', '1')), stratum('1', '1')]),
    0.049368573352694525,
  ],
  ['fisher_exact', permutationTest([stratum('11111110', '110000000')]), 0.012217194570135748],
  ['mannwhitneyu', permutationTest([stratum('3689', '12457')]), 0.09523809523809523],
  [
    'a sum of three hypergeom',
    permutationTest([stratum('111', '1000'), stratum('100', '1000'), stratum('110', '1000')]),
    0.07673469387755101,
  ],
])('agrees with %s', (_, ours, theirs) => {
  expect(ours).toBeCloseTo(theirs, 10);
});

it('gives no measure where all ratings are the same, and no certainty from a few rows', () => {
  const same = times(5, [1, 1]);
  expect([kappa(same), weightedKappa(same), spearman(same), kappa([])]).toEqual([null, null, null, null]);
  expect(kappa([...same, [0, 0]]).low).toBeLessThan(0.5);
  expect(meanShift([0, 0, 0]).high).toBeGreaterThan(0.4);
});
