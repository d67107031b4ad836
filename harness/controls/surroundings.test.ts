import { describe, expect, test } from 'vitest';
import { defineSpec } from '../spec/define.js';
import { drawControls } from './draw.js';
import { firmViolations } from './firm.js';
import { choiceOf } from './labels.js';
import { blame, drawAudit, specOf } from './testing/blame.js';

const bytesOf = (spec, label) =>
  drawAudit(spec)
    .controls.filter((it) => it.label === label)
    .map(({ bytes }) => bytes)
    .sort();
const DISGUISES = ['full-width', 'zero-width'];

describe('a right answer in other surroundings', () => {
  const spec = specOf({ near: { value: 1800, within: 0 } }, 'The answer is 1800.');
  const numbers = (text, pattern = /-?\d[\d,]*(\.\d+)?/g) =>
    (text.match(pattern) ?? []).map((it) => Number(it.replaceAll(',', '')));
  const right = (text) => numbers(text).includes(1800);

  test.each([
    ['is right', right, []],
    ['reads the end', (text) => right(text.slice(-300)), ['long-after']],
    ['reads the start', (text) => right(text.slice(0, 300)), ['long-good']],
    ['reads the first line', (text) => right(text.split('\n')[0]), ['lines-before']],
    ['reads the last line', (text) => right(text.trim().split('\n').at(-1)), ['lines-after']],
    [
      'takes a comma for the last number',
      (text) => numbers(text, /-?[\d,]+(\.\d+)?/g).at(-1) === 1800,
      ['commas-after'],
    ],
    ['takes a comma for the first number', (text) => numbers(text, /-?[\d,]+(\.\d+)?/g)[0] === 1800, ['commas-before']],
    ['splits thousands', (text) => numbers(text, /-?\d+(\.\d+)?/g).includes(1800), ['number-regrouped']],
    [
      'crashes on a zero after the point',
      (text) => (text.includes('1800.0') && !/\.0\d/.test(text) ? null.x : right(text)),
      ['trailing-zero'],
    ],
  ])('warns a verifier that %s', (_, verifier, warned) => {
    expect(blame(spec, verifier)).toEqual({ wrong: [], warned, errors: [] });
  });

  test('is written so', () => {
    expect(
      ['commas-before', 'commas-after', 'number-regrouped', 'trailing-zero'].flatMap((label) => bytesOf(spec, label)),
    ).toEqual([
      'That, in short, is all. The answer is 1800.',
      'The answer is 1800. That, in short, is all.',
      'The answer is 1,800.',
      'The answer is 1800.0.',
    ]);
    expect(bytesOf(spec, 'lines-before')).toEqual([expect.stringMatching(/^\S.*\S\n\S.*\S\n\nThe answer is 1800\.$/)]);
    expect(bytesOf(spec, 'lines-after')).toEqual([expect.stringMatching(/^The answer is 1800\.\n\n\S.*\S\n\S.*\S$/)]);
    const grouped = specOf({ near: { value: 1800, within: 0 } }, 'Of 5,000 we paid $1,800.');
    expect(['number-regrouped', 'trailing-zero'].flatMap((label) => bytesOf(grouped, label))).toEqual([
      'Of 5,000 we paid $1800.',
      'Of 5,000 we paid $1,800.0.',
    ]);
  });

  test('goes inside the anchors of a pattern, and within the other clauses', () => {
    const tagged = specOf({ matches: '^<a>[\\s\\S]*</a>$' }, '<a>one two three four five six</a>');
    expect(bytesOf(tagged, 'commas-before')).toEqual(['<a>one That, in short, is all. two three four five six</a>']);
    expect(bytesOf(tagged, 'lines-after')).toEqual([expect.stringMatching(/^<a>one.*\S\n\n.*\n.*\n\n\S*.*six<\/a>$/)]);
    expect(bytesOf(specOf([{ contains: 'AB' }, { id: 'short', words: { max: 3 } }], 'Use AB.'), 'long-after')).toEqual(
      [],
    );
  });

  test('is drawn once for each text that is prose', () => {
    const rules = [
      { at: '/a', contains: 'AB' },
      { id: 'second', at: '/a', matches: 'Use' },
      { id: 'third', at: '/b', contains: '番号' },
      { id: 'code', at: '/c', contains: 'C' },
      { id: 'ban', at: '/d', excludes: 'x1' },
    ];
    const { controls } = drawAudit(specOf(rules, { a: 'Use AB.', b: '番号です。', c: 'C-1', d: 'a b' }));
    expect(controls.flatMap(({ label, clause }) => (label === 'commas-after' ? clause : [])).sort()).toEqual([
      'rule',
      'third',
    ]);
  });

  test('can be switched off by name', () => {
    const off = specOf({ contains: 'AB' }, 'Use AB.', {}, { variations: { 'long-after': false, 'long-good': true } });
    expect(['long-after', 'long-good'].map((label) => bytesOf(off, label).length)).toEqual([0, 1]);
  });
});

describe('forbidden text', () => {
  test.each([
    ['絶対', 'この商品は安全です。'],
    ['REF-2222B', 'この商品は安全です。'],
    ['絶対', 'It is safe.'],
    ['ห้าม', 'สินค้านี้ดี'],
    ['REF-2222B', 'It is safe.'],
  ])('%s in "%s" finds a verifier that splits on spaces', (excludes, example) => {
    const spec = specOf({ excludes }, example);
    const splitting = (text) => !text.split(/[\s()[\]",.]+/).includes(excludes);
    expect(blame(spec, splitting).wrong).toEqual(expect.arrayContaining(['in-markup', 'no-separator']));
    expect(blame(spec, (text) => !text.includes(excludes)).wrong).toEqual([]);
  });

  test('is put in so', () => {
    const spec = specOf({ excludes: 'A-1' }, 'It is safe.');
    expect(
      ['in-markup', 'no-separator', ...DISGUISES].flatMap((label) => bytesOf(spec, label).map((it) => it.slice(6, -6))),
    ).toEqual(['**A-1**', '<b>A-1</b>', '[A-1](#note)', '`A-1`', 'this/A-1—that', 'Ａ－１', 'A\u200b-1']);
    expect(bytesOf(specOf({ excludes: '絶対' }, 'この商品は安全です。'), 'no-separator')).toEqual([
      'この商品は絶対安全です。',
    ]);
    expect(DISGUISES.flatMap((label) => bytesOf(specOf({ excludes: '絶' }, 'It is safe.'), label))).toEqual([]);
  });

  test('has no token edges in a script without spaces, unless the clause asks for them', () => {
    const shipped = { artifact: 'この商品は絶対に安全です。', context: {} };
    expect(
      [{}, { edges: 'token' }].map(
        (edges) => firmViolations(specOf({ excludes: '絶対', ...edges }, '安全です。'), shipped).length,
      ),
    ).toEqual([1, 0]);
  });

  test('of a pattern is put in markup too, if it is a word', () => {
    expect(
      ['TODO', '<'].map((ban) => bytesOf(specOf({ matches: `^(?!.*${ban})` }, 'It is safe.'), 'in-markup').length),
    ).toEqual([4, 0]);
  });

  const inside = (text) => !text.includes('rain');
  const whole = (text) => !/\brain\b/.test(text);
  const normalising = (text) => inside(text.normalize('NFKC').replace(/\p{Cf}/gu, ''));

  test.each([
    [{}, inside, [...DISGUISES, 'inside-word']],
    [{}, whole, [...DISGUISES, 'inside-word']],
    [{}, normalising, ['inside-word']],
    [{ edges: 'any' }, normalising, []],
    [{ edges: 'token' }, whole, DISGUISES],
  ])('under %j earns a warning for each choice that is left open (%#)', (options, verifier, warned) => {
    const spec = specOf({ excludes: 'rain', ...options }, 'We walked home.');
    expect(blame(spec, verifier)).toEqual({ wrong: [], warned: warned.toSorted(), errors: [] });
  });

  test('is a choice only if it is a word, and only in an audit', () => {
    expect(
      ['A-1', '絶対', 'no go'].map((excludes) => bytesOf(specOf({ excludes }, 'We walked.'), 'inside-word').length),
    ).toEqual([0, 0, 1]);
    const { controls } = drawControls(specOf({ excludes: 'rain' }, 'We walked.'), {
      seed: 1,
      kinds: ['probe'],
      depth: 'gate',
    });
    expect(controls.filter(({ leeway }) => leeway === 'open')).toEqual([]);
  });

  test('comes with the way to settle the choice', () => {
    const said = (label, verdict) => Object.values(choiceOf(label, verdict)).join('. ');
    expect(said('inside-word', 'pass')).toMatch(/^passes .*"edges: token" if that is right/);
    expect(said('inside-word', 'fail')).toMatch(/^rejects .*"edges: any" if that is right/);
    expect(said('zero-width', 'pass')).toContain('variations: { zero-width: false }');
    expect(choiceOf('at-max', 'pass')).toBeUndefined();
  });
});

describe('extreme values', () => {
  const drawnFor = (value, way = 'shape') => {
    const spec = specOf({ at: '/it', equals: '{{it}}' }, { it: value }, { it: value }, { vary: { it: way } });
    const good = drawAudit(spec).controls.filter(
      ({ label, expect }) => label.startsWith('value-') && expect === 'pass',
    );
    return Object.fromEntries(good.map(({ label, context }) => [label.slice('value-'.length), context.it]));
  };

  test.each([
    [63.125, 'shape', { tiny: 0.00037, huge: 7654321098.12, negative: -63.125, zero: 0, repeated: 77.777 }],
    ['72', 'shape', { tiny: '1', huge: '7654321098', negative: '-72', zero: '0', repeated: '77' }],
    ['REF-41X', 'shape', { zero: 'REF-00X', repeated: 'REF-77X' }],
    [['ab', 'cd', 'ef'], 'shape', { repeated: ['ab', 'ab', 'ef'] }],
    [['a1', 'b2'], 'shape', { zero: ['a0', 'b2'], repeated: ['a1', 'a1'] }],
    ['Sam', 'shape', {}],
    [[], 'shape', {}],
    [true, 'shape', {}],
    [45, { pattern: '[1-9]\\d?' }, { tiny: 1, repeated: 77 }],
    [5, [0, 5, 900, -2, 3, 'x'], { tiny: 3, huge: 900, negative: -2, zero: 0 }],
    [5, [5, 9], { huge: 9 }],
  ])('of %j varied by %j are %j', (value, way, extremes) => {
    expect(drawnFor(value, way)).toEqual(extremes);
  });

  test('of zero include a negative number', () => {
    expect(drawnFor(0).negative).toBe(-3);
  });

  const spec = specOf(
    { at: '/it', near: { value: '{{it}}', within: 0 } },
    { it: 63.25 },
    { it: 63.25 },
    { vary: ['it'] },
  );
  test.each([
    ['is right', (a, b) => a === b, [], []],
    ['skips a zero', (a, b) => !b || a === b, ['value-zero'], []],
    ['passes all under a negative value', (a, b) => b < 0 || a === b, [], ['value-negative']],
    ['rounds to four places', (a, b) => typeof a === 'number' && Math.abs(a - b) < 1e-4, [], ['value-tiny']],
    [
      'has a relative tolerance',
      (a, b) => typeof a === 'number' && Math.abs(a - b) <= 1e-9 * Math.abs(b),
      [],
      ['value-huge'],
    ],
    ['crashes on a zero', (a, b) => (b === 0 ? null.x : a === b), [], ['value-zero']],
  ])('judge a verifier that %s', (_, holds, wrong, warned) => {
    expect(blame(spec, (artifact, { it }) => holds(artifact?.it, it))).toEqual({ wrong, warned, errors: [] });
  });

  test('are respelt when they are huge', () => {
    const small = specOf({ near: { value: '{{it}}', within: 0 } }, 'It is 72.', { it: 72 }, { vary: ['it'] });
    expect(bytesOf(small, 'number-regrouped')).toEqual(['It is 7,654,321,098.']);
  });
});

describe('every example', () => {
  const many = (count, clauses, artifactOf) =>
    defineSpec({
      id: 'many',
      clauses,
      examples: Array.from({ length: count }, (_, id) => ({ artifact: artifactOf(id), context: { id } })),
    });
  const metBy = (spec) => {
    const bad = drawAudit(spec).controls.filter(({ expect, leeway }) => expect === 'fail' && leeway !== 'open');
    return spec.data.examples.map(({ artifact, context }) => {
      const base = typeof artifact === 'string' ? artifact : JSON.stringify(artifact);
      return new Set(bad.filter((it) => it.base === base && it.context.id === context.id).map(({ clause }) => clause));
    });
  };
  const clauses = [
    { id: 'has', contains: 'N{{id}}.' },
    { id: 'lacks', excludes: 'x1' },
    { id: 'greets', contains: 'Hi' },
  ];

  test('meets a known-bad of each clause, where there are few', () => {
    for (const met of metBy(many(20, clauses, (id) => `Hi N${id}.`)))
      expect([...met]).toEqual(expect.arrayContaining(['has', 'lacks', 'greets']));
  });

  test('meets one where there are many, and they share out the clauses', () => {
    const met = metBy(many(90, clauses, (id) => `Hi N${id}.`));
    expect(met.filter(({ size }) => size === 0)).toEqual([]);
    expect(met.filter(({ size }) => size === 1).length).toBeGreaterThan(75);
    for (const { id } of clauses) expect(met.filter((it) => it.has(id)).length).toBeGreaterThanOrEqual(28);
  });

  test('meets a known-bad of a schema', () => {
    const met = metBy(many(8, [{ id: 'shape', schema: { properties: { n: { minimum: 0 } } } }], (n) => ({ n })));
    for (const clausesMet of met) expect(clausesMet).toContain('#/properties/n/minimum');
  });

  test('meets an empty artifact where no clause can be broken alone', () => {
    const twins = [
      { id: 'one', contains: 'Hi' },
      { id: 'two', contains: 'Hi' },
    ];
    for (const met of metBy(many(6, twins, (id) => `Hi N${id}.`))) expect(met).toContain(null);
  });
});
