import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../../test/cli.js';
import { checkStored } from '../base/stored.js';
import { defineSpec, loadSpec } from '../index.js';
import { specOfSchema } from './of-schema.js';

const schema = { required: ['age'], properties: { age: { minimum: 18 } } };
const folder = scratch({
  'person.schema.json': JSON.stringify(schema),
  'good.json': '{"age": 18}',
  'bad.json': '{"age": 17}',
  'spec.yaml': 'id: person\nclauses: [{ id: schema, schema: person.schema.json }]\nexamples: [{ file: good.json }]',
});
const ofSchema = (good) => specOfSchema(join(folder, 'person.schema.json'), [join(folder, good)]);

it('makes a clause of each keyword, as a spec that names the schema does', async () => {
  const spec = await ofSchema('good.json');
  expect(spec.violations({ age: 17 }, {})).toEqual([{ clause: '#/properties/age/minimum' }]);
  expect(spec.violations({}, {})).toEqual([{ clause: '#/required/0' }]);
  expect((await loadSpec(join(folder, 'spec.yaml'))).data).toEqual(checkStored('spec-data', spec.data, 'data'));
});

it('names a good file that the schema rejects, and the keyword', async () => {
  await expect(ofSchema('bad.json')).rejects.toThrow(
    /bad\.json: This document breaks #\/properties\/age\/minimum .* Look at \/age\./,
  );
});

it('tells several schemas apart by the id of their clause', () => {
  const spec = defineSpec({
    id: 'pair',
    clauses: [
      { id: 'owner', at: '/owner', schema },
      { id: 'guest', at: '/guests/*', schema },
    ],
    examples: [{ artifact: { owner: { age: 30 }, guests: [] } }],
  });
  expect(spec.violations({ owner: { age: 30 }, guests: [{ age: 20 }, {}] }, {})).toEqual([
    { clause: 'guest#/required/0' },
  ]);
});

it('checks an inline schema', () => {
  const definition = { id: 'a', clauses: [{ id: 's', schema: { type: 'text' } }], examples: [{ artifact: 1 }] };
  expect(() => defineSpec(definition)).toThrow(/clauses\[0\]\.schema: .*type/);
});
