import { describe, expect, test } from 'vitest';
import { createRandom } from '../../base/random.js';
import { compilePattern } from '../../spec/pattern.js';
import { parsePattern, tellsCases } from '../../spec/pattern-syntax.js';
import { shrinkControl } from '../shrink.js';
import { blame, drawAudit, specOf } from '../testing/blame.js';
import { sampleOf } from './sample.js';
import { partsOf, witnessesOf } from './witnesses.js';

const searchOf = (source, good, rest) => ({
  pattern: compilePattern(source),
  good,
  random: createRandom(1, 'test'),
  most: 500,
  suits: () => true,
  ...rest,
});
const shortest = (source) =>
  sampleOf(parsePattern(new RegExp(source, 'u')), { flags: 'u', random: createRandom(1, 'test'), least: true });
const NEEDS = ['(?=.*[a-z])', '(?=.*[A-Z])', '(?=.*\\d)', '(?=.*[!@#$%])'];
const password = (needs, rest = '.{12,64}') => `^${needs.join('')}${rest}$`;

test.each([
  [
    password(NEEDS),
    'Correct-Horse7!battery',
    [...NEEDS.map((_, at) => password(NEEDS.toSpliced(at, 1))), password(NEEDS, '.{11,64}'), password(NEEDS, '.{12,}')],
  ],
  [
    '^(feat|fix): .{1,50}$',
    'feat: add it',
    ['^(feat|fix): .+$', '^\\w+: .{1,50}$', '^feat|fix: .{1,50}$', '^(feat|fix): ?.{1,50}$', '^(feat|fix): .{0,50}$'],
  ],
  [
    '## Summary[\\s\\S]*## Risks[\\s\\S]*## Next',
    '## Summary\nOk.\n## Risks\nNone.\n## Next\nShip.',
    ['## Summary[\\s\\S]*## Next', '^(?=[\\s\\S]*## Summary)(?=[\\s\\S]*## Risks)(?=[\\s\\S]*## Next)'],
  ],
  [
    '^v\\d+\\.\\d+(-rc\\d)?$',
    'v1.20',
    ['^v\\d+.\\d+(-rc\\d)?$', '^v\\d+\\.\\d+(-rc\\d+)?$', '^v\\d+(\\.\\d+)?(-rc\\d)?$'],
  ],
  [
    '\\bORD-\\d{4}\\b',
    'See ORD-1234, and ORD-1234 and ORD-9876.',
    ['ORD-\\d{4}\\b', '\\bORD-\\d{4}', '\\bORD-\\d{3,4}\\b'],
  ],
  ['^<(\\w+)>.*</\\1>$', '<b>hi</b>', ['^<(\\w+)>.*</\\w+>$']],
  ['^(?!-)[a-z-]{1,9}(?<!-)$', 'ab-cd', ['^(?!-)[a-z-]{1,9}$', '^[a-z-]{1,9}(?<!-)$']],
  ['^(?!000|666)\\d{3}-\\d{2}$', '123-45', ['^(?!000)\\d{3}-\\d{2}$']],
  ['^(?:- \\w+\\n)+$', '- one\n- two\n', ['^- \\w+\\n', '(?:^|\\n)- \\w+\\n$']],
  ['^(?!.*\\s)item', 'item', ['^item']],
  ['^v4-[ -~]+$', 'v4-a b', ['^v[1-5]-[ -~]+$', '^v4-.+$']],
  ['^\\p{Script=Han}{2,4}様$', '山田様', ['^.{2,4}様$', '^\\p{Script=Han}+様$']],
])('an audit tells /%s/ from its weakenings', (matches, example, weakenings) => {
  const spec = specOf({ matches }, example);
  const { controls, parts } = drawAudit(spec);
  const wrong = (source) => blame(spec, compilePattern(source).test, controls).wrong;
  expect(wrong(matches)).toEqual([]);
  expect(weakenings.filter((source) => wrong(source).length === 0)).toEqual([]);
  expect(new Set(controls.flatMap((control) => control.parts ?? []))).toEqual(new Set(parts.map(({ part }) => part)));
});

test.each([
  [password(NEEDS), ['^', ...NEEDS, '.{12,64}', '$']],
  ['^\\d+-\\d+-(a|bc)?$', ['^', '\\d+', '-', '\\d+ (#2)', '- (#2)', '(a|bc)?', 'a', 'bc', '$']],
  ['\\s*ab.*', ['ab']],
  ['^(?![\\s\\S]*(?:TODO|FIXME))[\\s\\S]*$', ['TODO', 'FIXME']],
  ['^[\\s\\S]*?x', ['x']],
  ['a'.repeat(61), [`${'a'.repeat(60)}…`]],
  ['a'.repeat(60), ['a'.repeat(60)]],
])('the parts of /%s/ are %j', (source, parts) => {
  expect(partsOf(searchOf(source, ''))).toEqual(parts);
});

test('a context value is one part, named alike whatever is drawn for it', () => {
  const spec = specOf({ matches: '^Ref {{id}}$' }, 'Ref A.17', { id: 'A.17' }, { vary: ['id'] });
  for (const seed of [1, 2])
    expect(drawAudit(spec, seed).parts.map(({ part }) => part)).toEqual(['^', 'Ref ', '{{id}}', '$']);
  expect(blame(spec, (text) => /^Ref A\.\d\d$/.test(text)).wrong).toContain('value-replaced');
});

test('a part that another clause implies is listed, and no control claims to test it', () => {
  const { controls, parts } = drawAudit(specOf([{ matches: 'AB\\d' }, { id: 'prefix', contains: 'AB' }], 'AB1'));
  expect(parts).toEqual([
    { clause: 'rule', part: 'AB' },
    { clause: 'rule', part: '\\d' },
  ]);
  expect(new Set(controls.flatMap((control) => control.parts ?? []))).toEqual(new Set(['\\d']));
});

test('a witness takes another alternative where only that keeps within the other clauses', () => {
  const spec = specOf([{ matches: '^(feat|fix): .{1,9}$' }, { id: 'short', chars: { max: 15 } }], 'feat: add it');
  expect(blame(spec, (text) => /^(feat|fix): .+$/.test(text) && text.length <= 15).wrong).toContain('run-resized');
});

test("a schema's pattern has parts too, also where no example has the property", () => {
  const schema = { properties: { code: { type: 'string', pattern: '^(?=.*\\d)[a-z\\d]{4}$' } } };
  const spec = specOf({ schema }, {});
  const { controls, parts } = drawAudit(spec);
  const names = ['^', '(?=.*\\d)', '[a-z\\d]{4}', '$'];
  expect(parts).toEqual(names.map((part) => ({ clause: '#/properties/code/pattern', part })));
  expect(new Set(controls.flatMap((control) => control.parts ?? []))).toEqual(new Set(names));
  const weaker = ({ code = 'a1b2' }) => typeof code === 'string' && /^[a-z\d]{4}$/.test(code);
  expect(blame(spec, weaker, controls).wrong).toContain('class-changed');
});

test('a witness is not shrunk, since a smaller text would test another part', async () => {
  const spec = specOf({ matches: '^.{1,20}$' }, 'a b c');
  const control = drawAudit(spec).controls.find(({ parts, label }) => parts && label === 'run-resized');
  expect(await shrinkControl(spec, control, async () => true)).toBe(control);
});

describe('the search', () => {
  test('gives every part a witness before any gets a second', () => {
    expect(witnessesOf(searchOf('^[a-z]+-\\d$', 'ab-1', { most: 6 })).map(({ part }) => part)).toEqual([
      '^',
      '[a-z]+',
      '-',
      '\\d',
      '$',
      undefined,
    ]);
  });

  test('prefers a text that suits, and falls back on one that does not', () => {
    const first = (suits) => witnessesOf(searchOf('^ab$', 'ab', { most: 1, suits }))[0].text;
    expect([first((text) => text.includes('~')), first(() => false)]).toEqual(['~ab', 'xab']);
  });

  test('ends with what it has where the pattern backtracks without end', () => {
    expect(witnessesOf(searchOf('^(a+)+$', 'a'.repeat(60))).length).toBeLessThan(3);
  });

  test('finds these very texts, each of which the pattern rejects', async () => {
    const searches = [
      ['^[B-Db-d3-5]{2,3}\\.?$', 'B3c'],
      ['^Hi 7, A\\w*$', 'Hi 7, A'],
      ['\\bx\\B', 'xy xz'],
      ['^(?=.*\\d)(?=.*[A-Z])\\w{4,6}$', 'aaaaB1'],
      ['^(?:a|b|c)-(?:\\d,){2,3}$', 'a-1,2,'],
      ['^(?![\\s\\S]*(?:no|[<0-2]!))', 'all is well'],
      ['^(?!.*\\.\\.)\\S{4}(?<!\\.x)$', 'a.bc'],
      ['^(?!ab)(?:\\w\\w)*$', 'cd'],
      ['^[^<>]+$', 'a b'],
      ['one.*two.*six', 'one, two, six'],
      ['^(a)(?<n>\\d)=\\1\\k<n>\\2$', 'a7=a77'],
      ['^a{,}]$', 'a{,}]'],
    ];
    const lines = searches.flatMap(([source, good]) => {
      const search = searchOf(source, good);
      const witnesses = witnessesOf(search);
      expect(witnesses.filter(({ text }) => search.pattern.test(text))).toEqual([]);
      const groups = new Map();
      for (const { part = 'several parts', label, text } of witnesses)
        groups.set(`${part}  ${label}`, `${groups.get(`${part}  ${label}`) ?? ''} ${JSON.stringify(text)}`);
      return [
        `/${source}/ on ${JSON.stringify(good)}`,
        ...[...groups].map(([key, texts]) => `  ${key} ${texts}`).sort(),
      ];
    });
    await expect(`${lines.join('\n')}\n`).toMatchFileSnapshot('witnesses.txt');
  });
});

test.each([
  ['^a(?=b)\\b(c|c)\\1{2}$', 'accc'],
  ['[ж]\\s\\W?', 'ж '],
  ['[^\\s\\S]x', 'x'],
])('the shortest sample of /%s/ is %j', (source, expected) => {
  expect(shortest(source)).toBe(expected);
});

test('a sample of nested counts is cut off', () => {
  expect(shortest('(?:a{300}){300}').length).toBeLessThan(20_000);
});

describe('what dialects and verifiers differ on', () => {
  test.each([
    [/^[a-z]+$/, false],
    [/^[A-Z]{2}-[^ ]+$/, false],
    [/^[A-Za-z]+$/, false],
    [/^[A-Z][a-z]+$/, true],
    [/^[a-z][A-Za-z]+$/, true],
    [/^(?=.*[A-Z]).+$/, true],
    [/^(?=.*[A-Za-z]).+$/, false],
    [/^\p{Lu}\p{Ll}+$/u, true],
  ])('%s tells cases apart: %s', (regex, tells) => {
    expect(tellsCases(regex)).toBe(tells);
  });

  test('ignoring case is a warning, unless the pattern tells cases apart', () => {
    const ignoring = (matches, example) =>
      blame(specOf({ matches }, example), (text) => new RegExp(matches, 'i').test(text));
    expect(ignoring('^[a-z]+$', 'sam')).toMatchObject({ wrong: [], warned: ['case-changed', 'class-changed'] });
    expect(ignoring('^[A-Z][a-z]+$', 'Sam').wrong).toContain('class-changed');
  });

  test.each([{ matches: '^\\d{2,}$' }, { schema: { pattern: '^\\d{2,}$' } }])(
    'trimming the text first is no fault: %j',
    (rule) => {
      const spec = specOf(rule, '12');
      expect(blame(spec, (text) => typeof text !== 'string' || /^\d{2,}$/.test(text.trim())).wrong).toEqual([]);
    },
  );
});
