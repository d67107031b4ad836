import { describe, expect, test } from 'vitest';
import { checkStored } from '../base/stored.js';
import { defineSpec } from '../spec/define.js';
import { drawControls } from './draw.js';
import { fixedControl } from './fixed.js';
import { LABELS } from './labels.js';
import { ALL_KINDS, draft, invoice, reply } from './testing/specs.js';

const draw = (spec, options) => drawControls(spec, { seed: 1, kinds: ALL_KINDS, depth: 'audit', ...options });
const specOf = (clauses, artifact, rest) =>
  defineSpec({ id: 'test', version: 1, clauses, examples: [{ artifact, context: {} }], ...rest });
const labelled = ({ controls }, label) => controls.filter((control) => control.label === label);
const context = { value: 'https://track.example.com/p/4ab12', notesValue: 'https://track.example.com/p/9zz81' };

describe('a seed', () => {
  test('generates these very controls', () => {
    const { controls } = draw(draft, { kinds: ['clause', 'known-good'], depth: 'gate' });
    expect(controls.map(({ label, bytes }) => `${label}: ${bytes}`)).toMatchInlineSnapshot(`
      [
        "value-inserted: Hello, about order ORD-4801: call us on +1-202-555-0761. Thank +1-202-555-0212 you.",
        "fresh-values: Hello, about order ORD-4801: call us on +1-202-555-0282. Thank you.",
        "value-replaced: Hello, about order ORD-4801: call us on +1-202-555-0389. Thank you.",
        "variations: Hello,
      about order ORD-4801: call us on +1-202-555-0282. Thank you.
      ",
        "value-replaced: Hello, about order ORD-4801: call us on +1-202-555-0021. Thank you.",
      ]
    `);
  });

  test('gives other per-clause controls than another seed, and the same fixed one', () => {
    const bytesOf = (seed, kind) =>
      draw(draft, { seed, kinds: [kind], depth: 'gate' }).controls.map(({ bytes }) => bytes);
    expect(bytesOf(1, 'clause').filter((bytes) => bytesOf(2, 'clause').includes(bytes))).toEqual([]);
    expect([bytesOf(1, 'fixed'), bytesOf(2, 'fixed')]).toEqual([
      [fixedControl(draft).bytes],
      [fixedControl(draft).bytes],
    ]);
  });

  test('gives the same probes whichever other kinds are asked for', () => {
    const probes = (kinds) =>
      draw(reply, { kinds }).controls.flatMap(({ kind, bytes }) => (kind === 'probe' ? bytes : []));
    expect(probes(ALL_KINDS).sort()).toEqual(probes(['probe']).sort());
  });
});

test.each([draft, reply, invoice])('the fixed control of $data.id breaks every clause', (spec) => {
  expect(fixedControl(spec).breaks).toEqual(spec.clauses.map(({ id }) => id));
});

test('every control can be stored, and has a label that reports can describe', () => {
  for (const control of [draft, reply, invoice].flatMap((spec) => draw(spec).controls)) {
    expect(LABELS).toContain(checkStored('control', control, 'a control').label);
  }
});

describe('with a live artifact', () => {
  const bad = (artifact, spec = draft, live = context) =>
    draw(spec, { kinds: ['clause'], depth: 'gate', live: { artifact, context: live } }).controls;

  test.each([
    ['good', `Your parcel: ${context.value} (ask for Sam)`],
    ['wrong in both clauses', `Your parcel: ${context.notesValue} (ask for Sam)`],
    ['wrong in one', `Your parcel: ${context.value} or ${context.notesValue} (ask for Sam)`],
  ])('that is %s, controls keep its words and its context', (_, artifact) => {
    const controls = bad(artifact);
    expect(controls.map(({ breaks }) => breaks).sort()).toEqual([['has-value'], ['no-notes-value']]);
    for (const control of controls) expect(control).toMatchObject({ context, bytes: expect.stringContaining('Sam') });
  });

  test('whose number is wrong, the closest number is put right where it stands', () => {
    const spec = specOf([{ id: 'sum', near: { value: 63.9, within: 0.5 } }], 'We paid $63.90.');
    expect(bad('In 3 days we paid $70.00 to Sam.', spec, {})).toMatchObject([
      { base: 'In 3 days we paid $63.90 to Sam.' },
    ]);
  });

  test('that cannot be repaired, an example moves to its context', () => {
    const live = { customer: 'C-77777', total: 12 };
    const controls = bad('not even JSON', invoice, live);
    expect(controls).toHaveLength(invoice.clauses.length);
    for (const control of controls) expect(JSON.parse(control.base)).toMatchObject(live);
  });

  test('whose context no artifact can satisfy, the examples serve as they are', () => {
    const controls = bad('Call 12345.', draft, { value: '12345', notesValue: '123' });
    expect(controls.map(({ breaks }) => breaks).sort()).toEqual([['has-value'], ['no-notes-value']]);
  });

  test('a gate draws no control that could only warn', () => {
    const { controls } = draw(draft, { depth: 'gate', live: { artifact: `See ${context.value}.`, context } });
    expect(controls.filter(({ leeway }) => leeway === 'open' || leeway === 'synthesised')).toEqual([]);
    expect(controls).toHaveLength(14);
  });
});

describe('probes', () => {
  test('sit at and just past each bound', () => {
    const drawn = draw(reply);
    const words = (label) =>
      labelled(drawn, label)
        .find(({ clause }) => clause === 'length')
        .bytes.split(' ').length;
    expect(['past-min', 'at-min', 'at-max', 'past-max'].map(words)).toEqual([7, 8, 60, 61]);
  });

  test('reach the edge of a band in decimals, in the format of the text', () => {
    const spec = specOf([{ id: 'sum', near: { value: 1263.9, within: 0.5 } }], 'We paid $1,263.90 today.');
    const bytes = (label) => labelled(draw(spec), label)[0].bytes;
    expect(['at-max', 'past-max'].map(bytes)).toEqual(['We paid $1,264.40 today.', 'We paid $1,264.41 today.']);
  });

  test('put a violation at the very start, the middle and the very end of a long artifact', () => {
    const drawn = draw(specOf([{ id: 'clean', excludes: 'TODO' }], 'All is well here.'));
    const place = (label) => {
      const { bytes } = labelled(drawn, label).sort((a, b) => b.bytes.length - a.bytes.length)[0];
      return [Math.round((10 * bytes.indexOf('TODO')) / bytes.length), Math.floor(bytes.length / 1000)];
    };
    expect(['violation-at-start', 'violation-in-middle', 'violation-at-end'].map(place)).toEqual([
      [0, 5],
      [5, 5],
      [10, 70],
    ]);
  });

  test('grow no longer than the spec allows, or the length would explain the rejection', () => {
    for (const { breaks } of labelled(draw(reply), 'violation-at-end')) expect(breaks).toEqual(['no-legacy-value']);
  });

  test('are long even under a limit on words', () => {
    const [probe] = labelled(draw(reply, { depth: 'gate' }), 'violation-in-middle');
    const place = probe.bytes.indexOf(probe.context.legacy);
    expect(Math.min(place, probe.bytes.length - place)).toBeGreaterThan(600);
  });

  test('put a violation in the first, middle and last item of a list', () => {
    const badItem = (label) => {
      const { bytes } = labelled(draw(invoice), label).find(({ clause }) => clause === 'sku');
      return JSON.parse(bytes).lines.findIndex(({ sku }) => !/^[A-Z]{2}-\d{3}$/.test(sku));
    };
    expect(['first-item', 'middle-item', 'last-item'].map(badItem)).toEqual([0, 1, 2]);
  });

  test.each([
    [{}, 'open'],
    [{ case: 'exact' }, undefined],
  ])('on case are open only while the clause leaves it open: %o', (options, leeway) => {
    const [probe] = labelled(draw(specOf([{ id: 'code', contains: 'AB-1', ...options }], 'Use AB-1.')), 'case-changed');
    expect([probe.expect, probe.leeway]).toEqual(['fail', leeway]);
  });

  test('at a bound on characters are open when an emoji makes the count a matter of language', () => {
    const [probe] = labelled(draw(specOf([{ id: 'short', chars: { max: 30 } }], 'Well done 🎉 to you')), 'at-max');
    expect(probe.leeway).toBe('open');
  });
});

describe('isolation', () => {
  test('mends what an edit breaks besides', () => {
    const clauses = [
      { id: 'code', contains: 'AB-1' },
      { id: 'clean', excludes: 'not yet known' },
      { id: 'five', words: { min: 5, max: 5 } },
    ];
    expect(draw(specOf(clauses, 'Please use AB-1 next time.')).notIsolated).toEqual([]);
  });

  test('reports a clause that another implies, and drops none', () => {
    const clauses = [
      { id: 'prefix', contains: 'AB' },
      { id: 'code', contains: 'AB-1' },
    ];
    expect(draw(specOf(clauses, 'Use AB-1.')).notIsolated).toEqual(['prefix']);
  });

  test('grows no text past 200,000 characters, and reports a bound that lies beyond', () => {
    const spec = specOf([{ id: 'short', chars: { max: 200_000 } }], 'Hello there.');
    expect(draw(spec, { kinds: ['clause'], depth: 'gate' }).notIsolated).toEqual(['short']);
  });

  test.each(['^[^<>]*$', '^(?!.*(TODO|FIXME))', '^Dear .* regards$', '^.{1,40}$', '\\b(Sam|Kim)\\b'])(
    'breaks /%s/',
    (matches) => {
      expect(draw(specOf([{ id: 'rule', matches }], 'Dear Sam, kind regards')).notIsolated).toEqual([]);
    },
  );

  test('takes a function by its own violations, and says so when nothing breaks one', () => {
    const clauses = [
      { id: 'magic', holds: (text) => text !== 'xyzzy', violations: ['xyzzy'] },
      { id: 'idle', holds: () => true },
    ];
    const drawn = draw(specOf(clauses, 'Hello there.'), { kinds: ['clause'] });
    expect(drawn).toMatchObject({ controls: [{ kind: 'clause', bytes: 'xyzzy' }], notIsolated: ['idle'] });
    expect(() => fixedControl(specOf(clauses.slice(1), 'Hello.'))).toThrow(/Give a clause some "violations"/);
  });

  test('draws all declared controls in an audit, and one a clause at a gate', () => {
    const spec = specOf([{ id: 'polite', violations: ['Go away.', 'No.'] }], 'Gladly.');
    const kinds = (depth) => draw(spec, { kinds: ['clause'], depth }).controls.map(({ kind }) => kind);
    expect([kinds('audit'), kinds('gate')]).toEqual([['declared', 'declared'], ['declared']]);
  });
});

describe('known-good controls', () => {
  const labels = (variations) =>
    draw(specOf([{ id: 'hi', contains: 'Hi' }], 'Hi, Sam.', { variations }), { kinds: ['known-good'] })
      .controls.map(({ label }) => label)
      .sort();

  test('run every variation that the spec leaves on', () => {
    expect(labels({})).toEqual(['example', 'line-break', 'trailing-newline']);
    expect(labels({ 'line-break': false })).toEqual(['example', 'trailing-newline']);
    expect(() => labels({ linebreak: false })).toThrow('Did you mean "line-break"?');
  });

  test('vary values in artifact and context alike, in their shape', () => {
    for (let seed = 1; seed <= 20; seed++) {
      const [{ bytes, context }] = labelled(draw(reply, { seed, kinds: ['known-good'] }), 'fresh-values');
      expect(context.reference).toMatch(/^REF-\d{4}[A-Z]$/);
      expect(bytes).toContain(`$${context.amount.toFixed(2)} and your reference is ${context.reference}.`);
    }
  });

  test('draw values again until none contains another', () => {
    const spec = defineSpec({
      id: 'pair',
      clauses: ['from', 'to'].map((id) => ({ id, contains: `{{${id}}}` })),
      vary: { from: ['Bath'], to: ['Bathgate', 'York'] },
      examples: [{ artifact: 'From Hull to Leeds.', context: { from: 'Hull', to: 'Leeds' } }],
    });
    for (let seed = 1; seed <= 8; seed++) {
      const [{ context }] = labelled(draw(spec, { seed, kinds: ['known-good'] }), 'fresh-values');
      expect(context).toEqual({ from: 'Bath', to: 'York' });
    }
  });

  test('invent no value unless the spec asks', () => {
    const [example] = draft.data.examples;
    const spec = defineSpec({
      id: 'plain',
      version: 1,
      clauses: [{ id: 'has', contains: '{{value}}' }],
      examples: [example],
    });
    for (const control of draw(spec).controls) expect(control.context).toEqual(example.context);
  });

  test('go good, bad, good under one context on every seed', () => {
    for (let seed = 1; seed <= 20; seed++) {
      const { controls } = draw(draft, { seed, kinds: ['clause', 'known-good'], depth: 'gate' });
      const { context } = controls.find(({ kind }) => kind === 'known-good');
      expect(controls.filter((control) => control.context === context).map((control) => control.expect)).toEqual([
        'pass',
        'fail',
        'pass',
      ]);
    }
  });
});
