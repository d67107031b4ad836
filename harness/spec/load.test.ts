import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { scratch } from '../../test/cli.js';
import { checkStored } from '../base/stored.js';
import { loadSpec } from '../index.js';
import { restoreSpec } from './restore.js';

const yaml = `id: refund-reply
version: 1
clauses:
  - { id: has-reference, contains: "{{reference}}" }
  - { id: no-legacy-value, excludes: "{{legacy}}" }
  - { id: names-order, matches: 'ORD-\\d{4}' }
  - { id: length, words: { min: 8, max: 60 } }
vary: [reference, legacy]
examples:
  - artifact: "Héllo, about order ORD-4801: your refund reference is REF-4701X. Reply if you need more."
    context: { reference: REF-4701X, legacy: REF-9701Z }
`;
const load = (name, content, others = {}) => loadSpec(join(scratch({ [name]: content, ...others }), name));

describe('loadSpec', () => {
  it('names the check and finds violations in the order of the clauses', async () => {
    const spec = await load('spec.yaml', yaml);
    expect(spec.check).toEqual({ id: 'refund-reply', version: 1, inputs: ['legacy', 'reference'] });
    expect(spec.violations('ORD-1234 old', { reference: 'new', legacy: 'old' })).toEqual([
      { clause: 'has-reference' },
      { clause: 'no-legacy-value', span: 'old' },
      { clause: 'length' },
    ]);
  });

  it('takes a file URL', async () => {
    const url = pathToFileURL(join(scratch({ 'my spec.yaml': yaml }), 'my spec.yaml'));
    expect((await loadSpec(url)).check.id).toBe('refund-reply');
  });

  it('gives one digest from YAML, JSON, TypeScript and stored data', async () => {
    const { digest, data } = await load('spec.yaml', yaml);
    const definition = (await import('yaml')).parse(yaml);
    const json = JSON.stringify(definition, null, '\t');
    const module = `import { defineSpec } from 'mustfail';\nexport default defineSpec(${json} as const);`;
    expect((await load('spec.json', json)).digest).toBe(digest);
    expect((await load('spec.ts', module)).digest).toBe(digest);
    expect(restoreSpec(checkStored('spec-data', JSON.parse(JSON.stringify(data)), 'data')).digest).toBe(digest);
    expect(checkStored('spec', definition, 'spec.yaml')).toBe(definition);
  });

  it.each([
    ['a byte-order mark and CRLF', `\ufeff${yaml.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\ufeff${yaml}`, 'utf16le')],
    ['Windows-1252', Buffer.from(yaml, 'latin1')],
  ])('reads a file saved with %s', async (_, content) => {
    expect((await load('spec.yaml', content)).digest).toBe((await load('spec.yaml', yaml)).digest);
  });

  it.each([
    [/clauses:[\s\S]*?vary/, 'clauses: []\nvary', /:3: "clauses" must be a list of at least one clause/],
    ['excludes', 'exclude', /:5: Unknown key "exclude"\. Did you mean "excludes"\?/],
    ['examples', 'example', /:9: Unknown key "example"\. Did you mean "examples"\?/],
    ['{{legacy}}', '{{legcy}}', /:5: Unknown name "legcy"\. Did you mean "legacy"\?/],
    ['min: 8', 'min: 20', /:10: The example breaks clause "length": it has 14 words\. .* correct it/],
    ['{{legacy}}', '{{legacy.id}}', /:5: .* a name stands for a top-level one/],
    ['"{{legacy}}"', '[old, older]', /:5: .*write a clause for each/],
    ["'ORD", "'(?i)ORD", /:6: .*"case: any"/],
    ['is REF-4701X', 'is \uff32EF-4701X', /:10: .*lacks "REF-4701X"\. It has a look-alike/],
    ['min: 8', 'min: 80', /:7: "min" \(80\) is above "max"/],
    ['"{{reference}}"', '{{reference}}', /:4: .*Put quotes around/],
    ["'ORD-\\d{4}'", '"ORD-\\d{4}"', /:6: .*single quotes/],
    ['\\d{4}', '(', /:6: Invalid regular expression/],
    ['id: length', 'id: names-order', /:7: Two clauses have the id/],
    ['words:', 'contains: x, words:', /:7: "words" does not go with "contains"\. Give each rule a clause/],
    ['[reference,', '[refrence,', /:8: Unknown context name "refrence"/],
    ['REF-9701Z', '007', /:11: YAML reads 007 as the number 7\. Put it in quotes/],
    [/$/, '  - artifact: x\n', /:12: .*the context has no "reference"/],
    [/[\s\S]*/, '', /:1: A spec must be an object/],
  ])('refuses %s changed to %j with the file, line and mend', async (from, to, message) => {
    const error = await load('spec.yaml', yaml.replace(from, to)).catch((thrown) => thrown);
    expect(error.code).toBe('input');
    expect(error.message).toMatch(new RegExp(`spec\\.yaml${message.source}`));
  });

  it('gives the line of a fault in JSON and in TypeScript', async () => {
    await expect(load('a.json', '{\n"id": "a",\n"clauses": [1,],\n"x": 1\n}')).rejects.toThrow(/a\.json:3: .*comma/);
    const module = "import { defineSpec } from 'mustfail';\n\nexport default defineSpec({ id: 'a', clauses: [] });";
    await expect(load('a.ts', module)).rejects.toThrow(/a\.ts:3, at clauses: "clauses" must be/);
    await expect(load('a.ts', 'export const a = 1;')).rejects.toThrow(/exports no spec/);
  });

  it('reads examples from files beside the spec', async () => {
    const text = 'id: a\nclauses: [{ id: one, at: /n, equals: 1 }]\nexamples: [{ file: good.json }]';
    const { data } = await load('spec.yaml', text, { 'good.json': '{"n": 1}' });
    expect(data).toMatchObject({ artifact: 'json', examples: [{ artifact: { n: 1 }, context: {} }] });
  });

  it('refuses what is past the limits of size, nesting and aliases', async () => {
    const bomb = [...'bcdefghi'].map((name, index) => `${name}: &${name} [${Array(9).fill(`*${'abcdefgh'[index]}`)}]`);
    await expect(load('a.yaml', `a: &a [1]\n${bomb.join('\n')}`)).rejects.toThrow(/limit is 100 uses/);
    await expect(load('a.yaml', 'a: &a [*a]')).rejects.toThrow(/limit/);
    await expect(load('a.yaml', '#'.repeat(3e6))).rejects.toThrow(/larger than the limit/);
    for (const name of ['a.yaml', 'a.json']) {
      for (const depth of [200, 50_000]) {
        await expect(load(name, '['.repeat(depth) + ']'.repeat(depth))).rejects.toThrow(/100 levels/);
      }
    }
  });
});
