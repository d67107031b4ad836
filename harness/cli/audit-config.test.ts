import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { parse } from 'yaml';
import { root, scratch } from '../../test/cli.js';
import { checkStored } from '../base/stored.js';
import { configOptions, isRepeatable, readConfig } from './audit-config.js';
import { PROJECT } from './init/project.js';
import { createProgram } from './program.js';

const { options } = createProgram().commands.find((command) => command.name() === 'audit');
const read = (text, flags = {}) => readConfig(join(scratch({ 'm.yaml': text }), 'm.yaml'), options, flags);
const requests = (text, flags) => read(text, flags).audits.map(({ request }) => request());

it('gives each audit the defaults that apply to it, and flags win over both', () => {
  vi.stubEnv('SERVICE_KEY', 'sesame');
  const text = `
defaults: { spec: s.yaml, verdict: /ok, model: m, max-false-pass: 5%, seed: 3, param: { temperature: 0 } }
audits:
  - { name: a, url: "http://localhost/", header: { x-key: "\${SERVICE_KEY}" }, maxCalls: 9, repeats: 5 }
  - { name: b, judge: r.txt, cases: c.csv, strict: true, seed: null }
  - { name: c, command: "true", schema: s.json, good: g.json, verdict: null }`;
  const shared = { maxFalsePass: 0.05, repeats: 2 };
  expect(requests(text, { repeats: 2 })).toEqual([
    {
      ...shared,
      url: 'http://localhost/',
      header: ['x-key: sesame'],
      maxCalls: 9,
      spec: 's.yaml',
      verdict: '/ok',
      seed: 3,
    },
    { ...shared, judge: 'r.txt', cases: 'c.csv', strict: true, model: 'm', param: { temperature: 0 } },
    { ...shared, command: 'true', schema: 's.json', good: ['g.json'], seed: 3 },
  ]);
});

it('takes a mapping for the names of columns', () => {
  const [request] = requests('audits:\n  - name: a\n    cases: c.csv\n    columns: { artifact: reply, expect: ok }');
  expect(request.columns).toBe('artifact=reply,expect=ok');
});

it.each([
  ['audits: []', /m\.yaml:1: "audits" must be a list of audits/],
  ['audit:\n  - name: a', /m\.yaml:1: .*"audit".*audits/],
  ['audits:\n  - spec: s', /m\.yaml:2: "name" is missing/],
  ['audits:\n  - name: a\n  - name: a', /m\.yaml:3: Two audits have the name "a"/],
  ['audits:\n  - name: a\n    stirct: true', /m\.yaml:3: .*"stirct".*strict/],
  ['audits:\n  - name: a\n    strict: yes', /m\.yaml:3: "strict" must be true or false/],
  ['audits:\n  - name: a\n    repeats: 0', /m\.yaml:3: "repeats" is not valid. Give a whole number/],
  ['audits:\n  - name: a\n    verifier: [a.js, b.js]', /m\.yaml:3: "verifier" must be one value/],
  ['audits:\n  - name: a\n    spec: a\n    spec: b', /m\.yaml:4: .*unique/],
  [`audits:\n  - name: a\n    header: "k: \${NOT_SET}"`, /m\.yaml:3: The variable NOT_SET is not set/],
])('refuses %j at its line', (text, message) => {
  expect(() => requests(text)).toThrow(message);
});

it('has a JSON Schema with every flag, which the config of init meets', async () => {
  const file = join(root, 'schemas/config.json');
  const schema = JSON.parse(readFileSync(file, 'utf8'));
  const typesOf = (option) =>
    option.isBoolean() ? ['boolean'] : ['string', 'number', ...(isRepeatable(option) ? ['array', 'object'] : [])];
  const keys = configOptions(options).flatMap((option) => [
    [option.attributeName(), { $ref: `#/definitions/flags/properties/${option.name()}` }],
    [option.name(), { description: option.description, type: [...typesOf(option), 'null'] }],
  ]);
  schema.definitions.flags.properties = { name: { type: 'string', minLength: 1 }, ...Object.fromEntries(keys) };
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(file);
  expect(checkStored('config', parse(PROJECT['mustfail.yaml']), 'init').audits).toHaveLength(1);
  expect(() => checkStored('config', { audits: [{ name: 'a', stirct: true }] }, 'typo')).toThrow(/additional/);
});
