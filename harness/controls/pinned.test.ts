import { expect, it } from 'vitest';
import { scratch } from '../../test/cli.js';
import { digestJson } from '../base/digest.js';
import { defineSpec, loadSpec } from '../index.js';
import { drawControls } from './draw.js';
import { anOrder, order } from './schema/testing/schemas.js';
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
  await expect(lines.join('')).toMatchFileSnapshot('pinned.txt');
});
