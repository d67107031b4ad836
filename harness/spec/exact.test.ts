import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { scratch } from '../../test/cli.js';
import { jsonText } from '../base/exact-json.js';
import { audit, commandVerifier, createGate, defineSpec, httpVerifier, loadSpec, moduleVerifier } from '../index.js';
import { artifactOf } from './bytes.js';

const LONG = '{"id":1234567890123456789}';
const byId = defineSpec({
  id: 'by-id',
  clauses: [{ id: 'id', at: '/id', equals: '{{id}}' }],
  examples: [{ artifact: { id: 7 }, context: { id: 7 } }],
});
const load = (name, files) => loadSpec(join(scratch(files), name));
const holds = (spec, bytes, context = {}) => spec.violations(artifactOf(spec, bytes), context).length === 0;

async function deliver(verifier, artifact, context, guards = ['hash']) {
  const gate = createGate({ spec: byId, verifier, guards });
  return gate.deliver(artifact, context, await gate.verify(artifact, context), () => {});
}

describe('a long integer', () => {
  it.each([
    'equals: 9007199254740993',
    'near: { value: 9007199254740993, within: 0 }',
    'schema: { const: 9007199254740993 }',
    'schema: { enum: [9007199254740993] }',
    'schema: { type: integer, exclusiveMinimum: 9007199254740992 }',
    'schema: { multipleOf: 3 }',
  ])('is told from its neighbour by %s', async (rule) => {
    const text = `id: a\nclauses: [{ id: a, at: /id, ${rule} }]\nexamples: [{ artifact: { id: 9007199254740993 } }]`;
    const spec = await load('spec.yaml', { 'spec.yaml': text });
    expect([holds(spec, '{"id":9007199254740993}'), holds(spec, '{"id":9007199254740992}')]).toEqual([true, false]);
  });

  it('leaves the digest of a schema that it only bounds as it was', async () => {
    const specWith = (maximum) =>
      load('spec.json', {
        'spec.json': `{"id":"a","clauses":[{"id":"a","schema":{"maximum":${maximum}}}],"examples":[{"artifact":1}]}`,
      });
    const spec = await specWith('9223372036854775807');
    expect(spec.digest).toBe((await specWith('9223372036854776000')).digest);
    expect(holds(spec, '9223372036854775807')).toBe(true);
  });

  it('reaches each kind of verifier as written, in the artifact and in the context', async () => {
    const context = { id: 1234567890123456789n };
    const cwd = scratch({ 'check.mjs': 'export default (a, c) => a.id === 1234567890123456789n && c.id === a.id;' });
    const inModule = moduleVerifier('check.mjs', { cwd });
    const bodies = [];
    const server = createServer(async (request, response) => {
      bodies.push(String(Buffer.concat(await request.toArray())));
      response.end('true');
    }).listen(0, '127.0.0.1');
    onTestFinished(() => Promise.all([inModule.close(), server.close()]));
    await once(server, 'listening');
    const verifiers = [
      (artifact, { id }) => artifact.id === context.id && id === context.id,
      inModule,
      commandVerifier('cat {} {context} > got', { cwd }),
      httpVerifier(`http://127.0.0.1:${server.address().port}`),
    ];
    for (const verifier of verifiers) expect(await deliver(verifier, LONG, context)).toEqual({ delivered: true });
    expect(readFileSync(join(cwd, 'got'), 'utf8')).toBe(LONG + LONG);
    expect(bodies).toEqual([`{"artifact":${LONG},"context":${LONG}}`]);
  });

  it('reaches a verifier and a clause in JavaScript as a BigInt, in one call', async () => {
    const given = [];
    const seeing = ({ id }) => given.push(id) > 0;
    await deliver(seeing, LONG, { id: 1234567890123456789n });
    holds(defineSpec({ id: 'a', clauses: [{ id: 'a', holds: seeing }], examples: [{ artifact: { id: 7 } }] }), LONG);
    expect(given.filter((id) => id !== 7)).toEqual([1234567890123456789n, 1234567890123456789n]);
  });

  it.each([1234567890123456799n, 9007199254740993n])(
    'stays a BigInt in every good control made from %s',
    async (id) => {
      const clauses = [{ id: 'id', at: '/id', equals: '{{id}}' }];
      const spec = defineSpec({ id: 'a', clauses, examples: [{ artifact: { id }, context: { id } }] });
      const verifier = (artifact, context) => typeof artifact?.id === 'bigint' && artifact.id === context.id;
      for (const seed of [1, 2, 3]) expect((await audit({ spec, verifier, seed })).result).toBe('pass');
    },
  );

  it('is named as the cause when JavaScript wants a number, which is then not accused', async () => {
    const examples = [7, 1234567890123456789n].map((id) => ({ artifact: { id } }));
    const spec = defineSpec({ id: 'a', clauses: [{ id: 'a', at: '/id', schema: { type: 'integer' } }], examples });
    const wantsNumber = (artifact) => Number.isInteger(artifact?.id);
    await expect(audit({ spec, verifier: wantsNumber })).rejects.toThrow(
      /gets as a BigInt.*JSON\.parse\(call\.bytes\)/,
    );
    const asAdvised = (_artifact, _context, call) => wantsNumber(JSON.parse(call.bytes));
    expect((await audit({ spec, verifier: asAdvised })).findings).toEqual([]);
    expect((await audit({ spec, verifier: () => false })).result).toBe('fail');
  });

  it('reaches JavaScript that reckons with BigInts', async () => {
    expect(await deliver(({ id }) => id % 2n === 1n, LONG, { id: 1234567890123456789n })).toEqual({ delivered: true });
  });

  it('is kept in a report', async () => {
    const artifact = { id: 1234567890123456789n };
    const clauses = [{ id: 'id', at: '/id', equals: '{{id}}' }];
    const spec = defineSpec({ id: 'a', clauses, examples: [{ artifact, context: artifact }] });
    const report = await audit({ spec, verifier: () => true });
    const [{ counterexample }] = report.findings;
    expect(jsonText(report)).toContain(`"good":${LONG}`);
    expect(counterexample.good).toEqual(artifact);
  });

  it('is told by === from a neighbour that a number can hold', async () => {
    const same = (artifact, { id }) => artifact.id === id;
    expect((await deliver(same, '{"id":9007199254740993}', { id: 9007199254740992 })).delivered).toBe(false);
    expect((await deliver(same, '{"id":9007199254740992}', { id: 9007199254740993n })).delivered).toBe(false);
  });

  it('is not delivered as its neighbour, even if the verifier rounds it', async () => {
    const rounding = (artifact, { id }) => Number(artifact.id) === id;
    const outcome = await deliver(rounding, '{"id":9007199254740993}', { id: 9007199254740992 }, ['cross_check']);
    expect(outcome).toMatchObject({ delivered: false, guard: 'cross_check' });
  });

  it('exposes a verifier that rounds it', async () => {
    const id = 1234567890123456789n;
    const spec = defineSpec({
      id: 'a',
      clauses: [{ id: 'id', at: '/id', equals: '{{id}}' }],
      examples: [{ artifact: { id }, context: { id } }],
    });
    const resultOf = async (verifier) => (await audit({ spec, verifier, seed: 1 })).result;
    expect(await resultOf((artifact, context) => artifact?.id === context.id)).toBe('pass');
    expect(await resultOf((artifact, context) => Number(artifact?.id) === Number(context.id))).toBe('fail');
  });
});

it.each(['"\\ud83d"', '1e999'])('a gate delivers JSON that holds %s, which has no canonical form', async (value) => {
  const sound = (artifact, { id }) => artifact?.id === id;
  const guards = ['clause_control', 'probe', 'cross_check'];
  expect(await deliver(sound, `{"id":7,"note":${value}}`, { id: 7 }, guards)).toEqual({ delivered: true });
});

describe('a key with two values', () => {
  it.each([7, 8])('is not delivered as holding %i, whatever the verifier says', async (id) => {
    expect(holds(byId, '{"id":8,"id":7}', { id })).toBe(false);
    const outcome = await deliver(() => true, '{"id":8,"id":7}', { id });
    expect(outcome).toMatchObject({ delivered: false, reason: expect.stringContaining('the key at /id two values') });
  });

  it('is refused in an example, at its line', async () => {
    const files = {
      'spec.yaml': 'id: a\nclauses: [{ id: a, at: /id, equals: 7 }]\nexamples: [{ file: a.json }]',
      'a.json': '{"id": 8,\n"id": 7}',
    };
    await expect(load('spec.yaml', files)).rejects.toThrow('a.json:2: The key at /id is given twice');
  });
});

describe('at a gate, an error names the place of', () => {
  const nested = (depth) => `{"id":7,"deep":${'['.repeat(depth)}${']'.repeat(depth)}}`;
  const sound = (artifact, { id }) => artifact?.id === id;
  const guards = ['clause_control', 'probe'];

  it('half an emoji', async () => {
    const context = { id: 7, user: { name: 'Ann 🙏'.slice(0, -1) } };
    await expect(deliver(sound, { id: 7 }, context)).rejects.toThrow(/context .* emoji .* at \/user\/name/);
  });

  it.each([5000, 50_000])('JSON that nests %i deep', async (depth) => {
    const place = /limit of 1000 levels at \/deep\/0\/0/;
    await expect(deliver(sound, JSON.parse(nested(depth)), { id: 7 })).rejects.toThrow(place);
    await expect(deliver(sound, { id: 7 }, JSON.parse(nested(depth)))).rejects.toThrow(place);
    expect((await deliver(sound, nested(depth), { id: 7 }, guards)).reason).toMatch(place);
  });

  it('nothing that is within the limit', async () => {
    expect(await deliver(sound, nested(999), JSON.parse(nested(999)), guards)).toEqual({ delivered: true });
  });
});
