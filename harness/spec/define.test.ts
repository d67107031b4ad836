import { describe, expect, it } from 'vitest';
import { checkStored } from '../base/stored.js';
import { defineSpec } from '../index.js';
import { observeSpec } from './observe.js';
import { restoreSpec } from './restore.js';

const context = { ref: 'A.1', total: 0.3, tags: ['a', 'b'], none: '' };
const specOf = (rule, ...good) =>
  defineSpec({ id: 's', clauses: [{ id: 'c', ...rule }], examples: good.map((artifact) => ({ artifact, context })) });

describe('a clause', () => {
  it.each([
    [{ contains: '{{ref}}' }, ['xA.1x'], ['a.1', 'A-1', '', 7]],
    [{ contains: '{{ ref }}', case: 'any', edges: 'token' }, ['(a.1)'], ['A.12', 'éA.1', 'A-1']],
    [{ excludes: 'cat', edges: 'token' }, ['category', 'Cat'], ['a cat.', null]],
    [{ excludes: '{{none}}' }, ['anything'], [1]],
    [{ matches: '^{{ref}}\\-\\d$' }, ['A.1-2'], ['AX1-2', 'A.1-2\n']],
    [{ matches: /^\p{L}a$/iu }, ['éA'], ['1a']],
    [{ equals: '{{tags}}' }, [['a', 'b']], [['b', 'a'], ['a', 'b', 'c'], '["a","b"]']],
    [{ equals: { n: '{{total}}', s: 'n={{total}}' } }, [{ s: 'n=0.3', n: 0.3 }], [{ n: '0.3', s: 'n=0.3' }, {}]],
    [{ equals: '{{total}}' }, ['0.3'], ['0.30']],
    [{ equals: 'Yes', case: 'any' }, ['YES'], ['Yes.']],
    [{ words: { min: 2, max: 3 } }, [' well-known\nfact ', 'a - b'], ['one', 'a b c d', '']],
    [{ chars: { min: 2, max: 2 } }, ['😀😀'], ['😀', 'abc']],
    [{ near: { value: '{{total}}', within: 0.1 } }, [0.4, 0.2], [0.4000001, -0.3, null, [0.3], 'NaN']],
    [{ near: { value: -1200, within: '1%' } }, ['7 at -$1,212.', '−1.188e3'], ['-1212.01', 'ORD-1200', '1200']],
    [{ at: '/a/*/n', equals: 1 }, [{ a: [{ n: 1 }] }, { a: [] }], [{ a: [{ n: 1 }, {}] }, { a: { n: 1 } }, {}]],
    [{ holds: (artifact) => artifact.items.length > 0 }, [{ items: [1] }], [{ items: [] }, null]],
    [{ violations: ['rude', { artifact: 'curt', context }] }, ['kind', 'rude.'], ['rude', 'curt']],
  ])('%j holds on %j and breaks on %j', (rule, good, bad) => {
    const spec = specOf(rule, ...good);
    checkStored('spec-data', spec.data, 'data');
    for (const artifact of good) expect(spec.clauses[0].check(artifact, context)).toBeNull();
    for (const artifact of bad) expect(spec.violations(artifact, context)).toMatchObject([{ clause: 'c' }]);
  });

  it('cites the offending text as it stands', () => {
    expect(specOf({ excludes: 'cat', case: 'any' }, 'dog').violations('a CAT', {})).toEqual([
      { clause: 'c', span: 'CAT' },
    ]);
  });

  it('refuses a context that lacks a name, whatever the artifact', () => {
    const spec = specOf({ at: '/a', contains: '{{ref}}' }, { a: 'A.1' });
    expect(() => spec.violations({}, {})).toThrow(/the context has no "ref"/);
  });

  it('tells a declared artifact from the same one under the context of an example', () => {
    const spec = specOf({ violations: [{ artifact: '4', context: { sum: 5 } }] }, '4');
    expect(spec.violations('4', { sum: 5 })).toHaveLength(1);
    expect(() => specOf({ violations: ['4'] }, '4')).toThrow(/also listed among the violations/);
  });

  it('gives a changed copy and stays as it was', () => {
    const [clause] = specOf({ words: { max: 1 } }, 'a').clauses;
    expect(clause.with({ max: 2 }).check('a b', {})).toBeNull();
    expect(clause.check('a b', {})).toEqual({ clause: 'c' });
  });
});

describe('defineSpec', () => {
  it('refuses a function that is asynchronous, or that holds on its own violation', () => {
    expect(() => specOf({ holds: async () => false }, 'a')).toThrow(/returned a promise/);
    expect(() => specOf({ holds: () => true, violations: ['b'] }, 'a')).toThrow(/violations\[0\]: Clause "c" holds/);
  });

  it('refuses an example that is not JSON', () => {
    expect(() => specOf({ equals: 1 }, { when: new Date(0) })).toThrow(/define\.test\.ts:\d+.* it holds a Date/);
  });
});

it('a restored spec has the same digest, and its function clauses hold', () => {
  const spec = specOf({ holds: (artifact) => artifact === 'a' }, 'a');
  const restored = restoreSpec(structuredClone(spec.data));
  expect([restored.digest, restored.violations('b', {})]).toEqual([spec.digest, []]);
});

it('an observed spec reports each evaluation and nothing else', () => {
  const seen = [];
  const spec = observeSpec(specOf({ words: { max: 1 } }, 'a'), (id) => seen.push(id));
  const copy = spec.clauses[0].with({ max: 2 });
  expect(seen).toEqual([]);
  expect([spec.violations('a b', {}), spec.clauses[0].check('a', {}), copy.check('a b', {})]).toEqual([
    [{ clause: 'c' }],
    null,
    null,
  ]);
  expect(seen).toEqual(['c', 'c', 'c']);
});
