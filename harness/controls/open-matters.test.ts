import { describe, expect, it } from 'vitest';
import { z } from 'zod';
import { defineSpec } from '../index.js';
import { artifactOf } from '../spec/bytes.js';
import { assess } from './assess.js';
import { drawControls } from './draw.js';
import { firmViolations } from './firm.js';
import { ALL_KINDS } from './testing/specs.js';

/** The controls that would accuse the verifier, in audits and at gates. */
function accusations(spec, passes, { live = spec.data.examples[0].artifact, seeds = 5, kinds = ALL_KINDS } = {}) {
  return Array.from({ length: seeds }, (_, seed) => seed + 1).flatMap((seed) =>
    [{ depth: 'audit' }, { depth: 'gate', live: { artifact: live, context: {} } }].flatMap((options) => {
      const { controls } = drawControls(spec, { seed, kinds, ...options });
      const verdictOf = ({ bytes }) => (passes(artifactOf(spec, bytes)) ? 'pass' : 'fail');
      const assessed = assess(controls.map((control) => ({ control, verdict: verdictOf(control) })));
      return controls.filter((_, index) => assessed[index] === 'wrong').map(({ label, bytes }) => `${label} ${bytes}`);
    }),
  );
}

const specOf = (rule, artifact) =>
  defineSpec({ id: 'open', clauses: [{ id: 'rule', ...rule }], examples: [{ artifact }] });
const firm = (spec, artifact) => firmViolations(spec, { artifact, context: {} }).length > 0;
const thanks = 'Thanks 🙏🏽 so much.';

describe('formats', () => {
  it.each([
    ['email', z.email(), 'ann@example.com'],
    ['optional email', z.email().nullable(), 'ann@example.com'],
    ['duration', z.iso.duration(), 'P3D'],
  ])("do not accuse zod's %s of breaking its own schema", (_, field, value) => {
    const own = z.strictObject({ field });
    const spec = specOf({ schema: z.toJSONSchema(own) }, { field: value });
    expect(
      accusations(spec, (artifact) => own.safeParse(artifact).success, { seeds: 8, kinds: ['clause', 'known-good'] }),
    ).toEqual([]);
  });

  it.each([
    ['email', 'ann@example.com', 'ann@b-.com', 'ann at example.com'],
    ['duration', 'P3D', 'PT1.5S', '3 days'],
    ['date-time', '2024-02-10T10:20:30Z', '2024-02-10T10:20', '2024-02-30T10:20:30Z'],
    ['uri', 'https://example.com/a', 'https://example.com/café', 'example'],
  ])('%s is open at its edges, and still tested', (format, good, disputed, bad) => {
    const spec = specOf({ schema: { type: 'string', format } }, good);
    expect(spec.violations(disputed, {})).toHaveLength(1);
    expect([firm(spec, disputed), firm(spec, bad)]).toEqual([false, true]);
    expect(accusations(spec, (artifact) => typeof artifact === 'string', { seeds: 1 })).not.toEqual([]);
  });
});

describe.each([
  ['chars', { chars: { min: 10, max: 40 } }],
  ['a schema', { schema: { type: 'string', minLength: 10, maxLength: 40 } }],
])('a length in %s', (_, rule) => {
  const spec = specOf(rule, 'Thanks so much.');
  const within = (count, max) => (text) => typeof text === 'string' && count(text) >= 10 && count(text) <= max;
  const graphemes = (text) => [...new Intl.Segmenter('en').segment(text)].length;

  it('may be counted in graphemes or in UTF-16 units', () => {
    for (const count of [graphemes, (text) => text.length]) {
      expect(accusations(spec, within(count, 40), { live: thanks })).toEqual([]);
    }
    expect([firm(spec, thanks.padEnd(43, '!')), firm(spec, thanks.padEnd(44, '!'))]).toEqual([false, true]);
  });

  it('may not be off by one', () => {
    expect(accusations(spec, within(graphemes, 41), { seeds: 1 })).not.toEqual([]);
  });
});

describe('the line-break variation', () => {
  const varied = (text) =>
    drawControls(specOf({ chars: { min: 1 } }, text), { seed: 1, kinds: ['known-good'], depth: 'audit' }).controls.find(
      ({ label }) => label === 'line-break',
    )?.bytes;

  it('breaks prose inside a bare tag, unless the tag is for code', () => {
    expect(varied('<think>First add. Then check.</think>')).toBe('<think>First add.\nThen check.</think>');
    expect(varied('<code>First add. Then check.</code>')).toBeUndefined();
  });

  it.each([
    '# Adds two numbers, and returns the sum.\ndef add(a, b):\n    return a + b\n',
    'import os, sys\n',
    'print("Hello, world")',
    'total = max(a, b)',
    '// Once, then twice\nrun()',
    'name: build\non: push\n',
    '#!/bin/sh\nls # first, then more\n',
    '-- Newest first, always\nselect 1',
    '# Hello, world',
  ])('leaves %j alone', (text) => {
    expect(varied(text)).toBeUndefined();
  });

  it.each([
    ['Hello, Ann. Your order (ORD-1) is paid.', 'Hello,\nAnn. Your order (ORD-1) is paid.'],
    ['# One, two\n\nFirst, the news.', '# One, two\n\nFirst,\nthe news.'],
  ])('breaks the prose of %j', (text, broken) => {
    expect(varied(text)).toBe(broken);
  });
});
