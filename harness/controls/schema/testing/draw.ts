import { expect } from 'vitest';
import { createRandom } from '../../../base/random.js';
import { schemaCandidates } from '../candidates.js';
import { ajvVerdicts, withoutKeyword } from './oracle.js';

export const bundleOf = (root) => ({ root, files: {} });
export const draw = (bundle, goods, { seed = 1, depth = 'audit', probes = true } = {}) =>
  schemaCandidates(bundle, goods, { random: createRandom(seed, 'test'), depth, probes });
export const isolatedBy = (candidates) => [
  ...new Set(candidates.filter(({ kind }) => kind === 'clause').map((it) => it.pointer)),
];

/** Plain Ajv agrees with every verdict, and passes each known-bad once its keyword is gone. */
export function expectProved(schema, candidates) {
  const accepts = ajvVerdicts(schema);
  expect(candidates.filter((it) => accepts(it.value) !== (it.expect === 'pass') || !accepts(it.base))).toEqual([]);
  const bad = candidates.filter((it) => it.expect === 'fail');
  for (const pointer of new Set(bad.map((it) => it.pointer))) {
    const mutantAccepts = ajvVerdicts(withoutKeyword(schema, pointer));
    expect(bad.filter((it) => it.pointer === pointer && !mutantAccepts(it.value))).toEqual([]);
  }
}
