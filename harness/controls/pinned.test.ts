import fc from 'fast-check';
import { expect, it } from 'vitest';
import { scratch } from '../../test/cli.js';
import { digestJson } from '../base/digest.js';
import { defineSpec, loadSpec } from '../index.js';
import { brokenKeywords } from '../spec/schema/evaluate.js';
import { drawControls } from './draw.js';
import { smallSchema, smallValue } from './schema/testing/arbitrary.js';
import { bundleOf, draw } from './schema/testing/draw.js';
import { anOrder, cases, order } from './schema/testing/schemas.js';
import { ALL_KINDS, draft, invoice, reply } from './testing/specs.js';

const folder = scratch({
  'order.schema.json': JSON.stringify(order),
  'spec.json': JSON.stringify({
    id: 'order',
    version: 1,
    clauses: [{ id: 'shape', schema: 'order.schema.json' }],
    examples: [{ artifact: anOrder }],
  }),
});

const commit = defineSpec({
  id: 'commit',
  version: 1,
  clauses: [
    { id: 'subject', matches: '^(feat|fix): .{1,50}$' },
    { id: 'finished', excludes: 'WIP', case: 'any' },
    { id: 'short', chars: { max: 56 } },
  ],
  examples: [{ artifact: 'feat: read the lock file once' }, { artifact: 'fix: keep the last line' }],
});

// This is the one test of digests. When it fails, the lists of `lists.test.ts` show what has changed.
it('draws the same bytes, in the same order, for a spec and a seed', async () => {
  const specs = [draft, reply, invoice, commit, await loadSpec(`${folder}/spec.json`)];
  const lines = specs.flatMap((spec) =>
    [1, 2, 'three'].flatMap((seed) =>
      ['audit', 'gate'].map((depth) => {
        const live = depth === 'gate' ? spec.data.examples[0] : undefined;
        const { controls } = drawControls(spec, { seed, kinds: ALL_KINDS, depth, live });
        const drawn = controls.map(({ bytes, context, expect, label }) => [bytes, context, expect, label]);
        return `${spec.data.id} ${depth} seed ${seed}: ${drawn.length} controls, ${digestJson(drawn).slice(0, 16)}\n`;
      }),
    ),
  );
  const values = fc.sample(smallValue, { seed: 1, numRuns: 30 });
  const madeUp = fc.sample(smallSchema, { seed: 1, numRuns: 30 }).flatMap((schema) => {
    const good = values.find((value) => brokenKeywords(bundleOf(schema), value).size === 0);
    return good === undefined ? [] : [[schema, good]];
  });
  for (const [name, schemas] of Object.entries({ written: Object.values(cases), 'made-up': madeUp })) {
    for (const depth of ['audit', 'gate']) {
      const drawn = JSON.parse(
        JSON.stringify(schemas.flatMap(([schema, good]) => draw(bundleOf(schema), [good], { depth }))),
      );
      lines.push(`${name} schemas ${depth}: ${drawn.length} documents, ${digestJson(drawn).slice(0, 16)}\n`);
    }
  }
  await expect(lines.join('')).toMatchFileSnapshot('pinned.txt');
});
