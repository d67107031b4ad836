import { expect, it } from 'vitest';
import { listControls } from '../audit/list.js';
import { groupBy } from '../base/maps.js';
import { defineSpec } from '../index.js';
import { renderListing } from '../report/audit/list.js';
import { drawControls } from './draw.js';
import { bundleOf, draw } from './schema/testing/draw.js';
import { cases } from './schema/testing/schemas.js';
import { ALL_KINDS } from './testing/specs.js';

const labelsOf = (controls) => [...new Set(controls.map(({ label }) => label))].sort().join(', ');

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
])('lists the controls for %s', async ([name, rules, artifact]) => {
  const clauses = rules.map((rule, index) => ({ id: `rule-${index}`, ...rule }));
  const spec = defineSpec({ id: 'listed', clauses, examples: [{ artifact }] });
  const atGate = labelsOf(drawControls(spec, { seed: 1, kinds: ALL_KINDS, depth: 'gate' }).controls);
  const listed = `${renderListing(await listControls({ spec }))}\nA gate draws: ${atGate}\n`;
  await expect(listed).toMatchFileSnapshot(`lists/${name.replaceAll(' ', '-')}.txt`);
});

it('lists the kinds of control for each keyword of a schema', async () => {
  const lines = Object.entries(cases).flatMap(([name, [schema, good]]) => [
    name,
    ...[...groupBy(draw(bundleOf(schema), [good]), ({ pointer }) => pointer ?? 'as a whole')]
      .map(([pointer, own]) => `  ${pointer}: ${labelsOf(own)}`)
      .sort(),
  ]);
  await expect(`${lines.join('\n')}\n`).toMatchFileSnapshot('lists/schemas.txt');
});
