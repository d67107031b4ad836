import fc from 'fast-check';
import { expect, test } from 'vitest';
import { digestJson } from '../../base/digest.js';
import { brokenKeywords } from '../../spec/schema/evaluate.js';
import { smallSchema, smallValue } from './testing/arbitrary.js';
import { bundleOf, draw } from './testing/draw.js';
import { cases } from './testing/schemas.js';

// The other tests show that what is drawn is right. These show that a seed goes on drawing the same.
const summaryOf = (schema, good) =>
  ['audit', 'gate']
    .map((depth) => {
      const candidates = JSON.parse(JSON.stringify(draw(bundleOf(schema), [good], { depth })));
      return `${depth}: ${candidates.length} documents, ${digestJson(candidates).slice(0, 12)}`;
    })
    .join('; ');

test.for(Object.entries(cases))('%s', ([, [schema, good]]) => {
  expect(summaryOf(schema, good)).toMatchSnapshot();
});

test.for([1, 2, 3])('drawn schemas, seed %d', (seed) => {
  const values = fc.sample(smallValue, { seed, numRuns: 30 });
  const summaries = fc.sample(smallSchema, { seed, numRuns: 10 }).flatMap((schema) => {
    const good = values.find((value) => brokenKeywords(bundleOf(schema), value).size === 0);
    return good === undefined ? [] : summaryOf(schema, good);
  });
  expect(summaries).toMatchSnapshot();
});
