import fc from 'fast-check';
import { expect, test } from 'vitest';
import { defineSpec } from '../spec/define.js';
import { drawControls } from './draw.js';
import { ALL_KINDS } from './testing/specs.js';

const word = fc.constantFrom('the', 'order', 'Zoë', 'is', 'late,', 'on', 'here.', '🎉', '$&', '(a+)', 'say', '\n');
const code = (prefix) => fc.integer({ min: 100, max: 99_999 }).map((number) => `${prefix}-${number}`);
const count = (text) => text.split(/\s+/).filter(Boolean).length;

/** A spec around a drawn example, with each rule written a second time without the spec's code. */
const cases = fc
  .record({
    words: fc.array(word, { minLength: 3, maxLength: 25 }),
    right: code('REF'),
    wrong: code('OLD'),
    slack: fc.nat(12),
    chosen: fc.subarray(['has', 'lacks', 'shape', 'words', 'chars'], { minLength: 1 }),
    json: fc.boolean(),
  })
  .map(({ words, right, wrong, slack, chosen, json }) => {
    const text = words.toSpliced(2, 0, right, '#7k').join(' ');
    const [min, max, most] = [Math.max(1, count(text) - slack), count(text) + slack, [...text].length + 5 * slack];
    const rules = {
      has: [{ contains: '{{right}}' }, (part, context) => part.includes(context.right)],
      lacks: [{ excludes: '{{wrong}}' }, (part, context) => !part.includes(context.wrong)],
      shape: [{ matches: '#\\dk' }, (part) => /#\dk/.test(part)],
      words: [{ words: { min, max } }, (part) => count(part) >= min && count(part) <= max],
      chars: [{ chars: { max: most } }, (part) => [...part].length <= most],
    };
    const example = { artifact: json ? { notes: [{ text }] } : text, context: { right, wrong } };
    const clauses = chosen.map((id) => ({ id, ...rules[id][0], ...(json && { at: '/notes/*/text' }) }));
    const broken = ({ bytes, context }) => {
      const parts = json ? (JSON.parse(bytes)?.notes?.map((note) => note.text) ?? [undefined]) : [bytes];
      return chosen.filter((id) => !parts.every((part) => typeof part === 'string' && rules[id][1](part, context)));
    };
    return {
      spec: defineSpec({ id: 'drawn', version: 1, clauses, vary: ['right'], examples: [example] }),
      broken,
      json,
    };
  });

test('every control has the verdict that it claims, and a per-clause one breaks its own clause only', () => {
  const property = fc.property(
    cases,
    fc.nat(),
    fc.option(fc.string({ unit: 'grapheme' })),
    ({ spec, broken, json }, seed, text) => {
      const artifact = json ? { notes: [{ text }] } : text;
      const live = text === null ? undefined : { artifact, context: { right: 'REF-1', wrong: 'OLD-2' } };
      const { controls, notIsolated } = drawControls(spec, { seed, kinds: ALL_KINDS, depth: 'gate', live });
      for (const control of controls) {
        expect(control.breaks).toEqual(broken(control));
        expect(control.expect).toBe(control.breaks.length === 0 ? 'pass' : 'fail');
        if (control.kind === 'clause') expect(control.breaks).toEqual([control.clause]);
      }
      const isolated = controls.filter(({ kind }) => kind === 'clause').map(({ clause }) => clause);
      expect(new Set([...isolated, ...notIsolated])).toEqual(new Set(spec.clauses.map(({ id }) => id)));
      expect(notIsolated.filter((id) => id === 'has' || id === 'shape' || isolated.includes(id))).toEqual([]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 100 });
});
