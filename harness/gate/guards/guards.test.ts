import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { defineSpec, specVerifier } from 'mustfail';
import { describe, expect, test } from 'vitest';
import { drawControls } from '../../controls/draw.js';
import { refusalsOfExamination } from '../refusals.js';
import { context, drafts, honest, pass, spec } from '../testing/refund.js';
import { GUARD_NAMES } from '../types.js';
import { GUARDS } from './index.js';

const real = specVerifier(spec);
const [fixed] = drawControls(spec, { seed: 1, kinds: ['fixed'], depth: 'gate' }).controls;
const unkeyed = GUARD_NAMES.filter((name) => name !== 'signature');
const verifiers = {
  real,
  stub: () => true,
  trivial: () => ({ verdict: 'pass', assertions: 2, check: spec.check, violations: [] }),
  oneShort: () => ({ verdict: 'pass', assertions: 1 }),
  partial: (draft, { reference }) => draft.includes(reference),
  aware: (draft) => draft !== fixed.bytes,
  reject: () => false,
  undecided: () => 'review',
  shortSighted: (draft, facts) => draft.includes(facts.reference) && !draft.slice(0, 200).includes(facts.legacy),
  forged: () => ({ verdict: 'fail', violations: [{ clause: 'no-legacy', span: 'REF-0000Q' }] }),
  ignoring: (draft, facts) => ({ ...real(draft, facts), verdict: 'pass' }),
  outdated: () => ({ verdict: 'pass', check: { ...spec.check, version: 1 } }),
  fewerInputs: () => ({ verdict: 'pass', check: { ...spec.check, inputs: ['reference'] } }),
  respelt: () => ({ verdict: 'pass', check: { id: 'refund', version: '2', inputs: ['reference', 'legacy'] } }),
  crash: () => {
    throw new Error('down');
  },
  crashOnControls: (draft) => draft === drafts.good || undefined,
};

test.each([
  ['real', unkeyed, 'good', []],
  ['real', unkeyed, 'both', ['predicate']],
  ['stub', [], 'both', []],
  ['stub', ['negative_control'], 'both', ['negative_control']],
  ['stub', ['assertion_count'], 'both', ['assertion_count']],
  ['stub', ['spec'], 'both', ['spec']],
  ['oneShort', ['assertion_count'], 'both', ['assertion_count']],
  ['trivial', ['assertion_count', 'spec', 'witness'], 'both', []],
  ['trivial', ['clause_control'], 'both', ['clause_control']],
  ['partial', ['negative_control'], 'second', []],
  ['partial', ['clause_control'], 'second', ['clause_control']],
  ['aware', ['negative_control'], 'both', []],
  ['aware', ['clause_control'], 'both', ['clause_control']],
  ['reject', ['negative_control', 'assertion_count'], 'good', ['predicate']],
  ['reject', ['negative_control', 'positive_control'], 'good', ['positive_control', 'predicate']],
  ['undecided', ['clause_control', 'positive_control'], 'good', ['positive_control', 'predicate']],
  ['shortSighted', ['clause_control', 'positive_control'], 'good', []],
  ['shortSighted', ['probe'], 'good', ['probe']],
  ['forged', ['witness'], 'good', ['witness', 'predicate']],
  ['ignoring', ['witness'], 'both', ['witness']],
  ['ignoring', ['witness', 'negative_control'], 'good', ['negative_control', 'witness']],
  ['outdated', ['spec'], 'both', ['spec']],
  ['fewerInputs', ['spec'], 'both', ['spec']],
  ['respelt', ['spec'], 'both', []],
  ['crash', unkeyed, 'good', ['verifier_error']],
  ['crashOnControls', ['clause_control'], 'good', ['verifier_error']],
])('verifier %s under %j, on the %s draft, is refused by %j', async (name, guards, draft, refusing) => {
  const result = await pass({ verifier: verifiers[name], guards, seed: 1 }, drafts[draft]);
  expect(result.guards).toEqual(refusing);
  expect(result.sent).toEqual(refusing.length === 0 ? [drafts[draft]] : []);
});

test('every guard in this folder is registered, named in the schema and documented', async () => {
  const files = readdirSync(new URL('.', import.meta.url)).filter((file) => !/^(index|types)\.|\.test\./.test(file));
  const modules = await Promise.all(files.map((file) => import(new URL(file, import.meta.url).href)));
  const written = modules.flatMap(Object.values).filter((value) => value.atVerification ?? value.atDelivery);
  expect(new Set(written)).toEqual(new Set(Object.values(GUARDS)));
  const read = (path) => readFileSync(new URL(`../../../${path}`, import.meta.url), 'utf8');
  expect(JSON.parse(read('schemas/receipt.json')).definitions.guard.enum).toEqual(GUARD_NAMES);
  for (const name of GUARD_NAMES) expect(read('docs/gate.md')).toContain(`\n| \`${name}\` |`);
});

test('switching a guard on never switches another off', async () => {
  const arrangement = [fc.constantFrom(...Object.values(verifiers)), fc.subarray(unkeyed), fc.constantFrom(...unkeyed)];
  const property = fc.asyncProperty(...arrangement, async (verifier, guards, extra) => {
    const before = await pass({ verifier, guards, seed: 1 }, drafts.both);
    const after = await pass({ verifier, guards: [...guards, extra], seed: 1 }, drafts.both);
    expect(after.guards).toEqual(expect.arrayContaining(before.guards));
  });
  await fc.assert(property, { seed: 7, numRuns: 40 });
});

test('a reasonably different verifier never closes the gate', async () => {
  const lower = (text) => text.toLowerCase();
  const folding = (draft, facts) =>
    honest(lower(draft), { reference: lower(facts.reference), legacy: lower(facts.legacy) });
  const tokens = (draft, facts) => honest(draft.split(/[^\w-]+/), facts);
  for (let seed = 1; seed <= 15; seed++) {
    for (const verifier of [honest, folding, tokens])
      expect((await pass({ verifier, seed })).receipt.refusals).toEqual([]);
  }
});

describe('on a recorded examination', () => {
  const onArtifact = { control: null, result: { verdict: 'pass' } };
  const refusing = (guards, calls, over = spec, bytes = drafts.good) =>
    refusalsOfExamination(over, guards, { bytes, context, calls }).map(({ guard }) => guard);
  const probe = (leeway, verdict) => ({ control: { ...fixed, kind: 'probe', leeway }, result: { verdict } });

  test.each(['negative_control', 'clause_control', 'positive_control', 'probe'])(
    '%s refuses if none of its controls ran',
    (guard) => {
      expect(refusing([guard], [onArtifact])).toEqual([guard]);
    },
  );

  test('a verifier that was never called on the artifact gave no verdict', () => {
    expect(refusing([], [])).toEqual(['verifier_error']);
  });

  test.each([
    ['open', 'pass', []],
    ['malformed', 'error', []],
    ['malformed', 'pass', ['probe']],
    [undefined, 'error', ['verifier_error']],
  ])('a probe with leeway %s and verdict %s is refused by %j', (leeway, verdict, guards) => {
    expect(refusing(['probe'], [onArtifact, probe(leeway, verdict)])).toEqual(guards);
  });

  test.each([
    ['say "hi"\n', []],
    ['"hi"', []],
    ['{"note":"say', []],
    ['say "bye"', ['witness']],
  ])('in JSON the span %j is refused by %j', (span, guards) => {
    const json = defineSpec({
      id: 'note',
      clauses: [{ id: 'a', at: '/note', contains: 'a' }],
      examples: [{ artifact: { note: 'a' } }],
    });
    const call = { control: null, result: { verdict: 'fail', violations: [{ clause: 'a', span }] } };
    expect(refusing(['witness'], [call], json, '{ "note": "say \\"hi\\"\\n" }')).toEqual([...guards, 'predicate']);
  });
});
