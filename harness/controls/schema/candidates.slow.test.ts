import fc from 'fast-check';
import { expect, test } from 'vitest';
import { brokenKeywords } from '../../spec/schema/evaluate.js';
import { smallSchema, smallValue } from './testing/arbitrary.js';
import { bundleOf, draw, expectProved, isolatedBy } from './testing/draw.js';

test('on random schemas, every control is proved and few keywords that blind trial isolates are missed', () => {
  const values = fc.sample(smallValue, { seed: 1, numRuns: 150 });
  let [findable, missed] = [0, 0];
  for (const [seed, schema] of fc.sample(smallSchema, { seed: 1, numRuns: 150 }).entries()) {
    const bundle = bundleOf(schema);
    const broken = values.map((value) => [...brokenKeywords(bundle, value)]);
    const good = values.find((_, index) => broken[index].length === 0);
    if (good === undefined) continue;
    const candidates = draw(bundle, [good], { seed });
    expectProved(schema, candidates);
    const byTrial = new Set(broken.filter((pointers) => pointers.length === 1).flat());
    findable += byTrial.size;
    missed += [...byTrial].filter((pointer) => !isolatedBy(candidates).includes(pointer)).length;
  }
  expect(findable).toBeGreaterThan(200);
  expect(missed / findable).toBeLessThan(0.03);
});
