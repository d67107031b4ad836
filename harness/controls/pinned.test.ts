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

const customer = { name: 'Ana Lima', age: 41, paid: true, tags: ['a', 'b'], note: null, home: { zip: '01234' } };

it.for([
  ['an object', [{ equals: customer }], customer],
  [
    'texts and numbers',
    [
      { at: '/name', equals: 'Ana Lima' },
      { at: '/age', equals: 41 },
      { at: '/paid', equals: true },
    ],
    customer,
  ],
  [
    'items',
    [
      { at: '/tags/*', chars: { min: 1, max: 3 } },
      { at: '/home', schema: { required: ['zip'] } },
    ],
    customer,
  ],
  ['a function', [{ holds: (it) => it.age > 18 && it.name.includes(' ') && it.tags.length < 3 }], customer],
  [
    'a text without spaces',
    [{ chars: { min: 4, max: 12 } }, { contains: '番号' }, { excludes: '絶対' }],
    '受付番号です。',
  ],
  [
    'tight words',
    [{ words: { min: 5, max: 5 } }, { matches: '^Dear .*\\.$' }, { excludes: 'the' }],
    'Dear Sam, all is well.',
  ],
  ['a ban', [{ matches: '^(?!.*(\\d{3}|[<>]))[^&]*$' }, { matches: '(DE|FR|NL)', case: 'any' }], 'Sent to DE.'],
  [
    'amounts',
    [{ near: { value: -1200.5, within: '1%' } }, { contains: 'EUR', edges: 'token' }],
    'Of 3 we owe -€1,200.50 EUR.',
  ],
])('draws the same controls, with the same leeway, for %s', ([, rules, artifact]) => {
  const clauses = rules.map((rule, index) => ({ id: `rule-${index}`, ...rule }));
  const spec = defineSpec({ id: 'pinned', clauses, examples: [{ artifact }] });
  const summaries = ['audit', 'gate'].map((depth) => {
    const drawn = drawControls(spec, { seed: 1, kinds: ALL_KINDS, depth });
    return `${depth}: ${drawn.controls.length} controls, ${digestJson(drawn).slice(0, 12)}`;
  });
  expect(summaries.join('; ')).toMatchSnapshot();
});
