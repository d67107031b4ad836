import { expect, it } from 'vitest';
import { audit, defineSpec } from '../index.js';
import { blame, specOf } from './testing/blame.js';

const banned = specOf({ excludes: 'FAILED' }, 'All of the tests ran.');
const words = specOf({ words: { min: 4, max: 9 } }, 'All of the tests ran.');
const lacksIn = (kept) => (text) => !kept(text).includes('FAILED');
const within = (count) => (text) => count(text) >= 4 && count(text) <= 9;

it.each([
  ['skips code', banned, lacksIn((text) => text.replace(/```[^`]*```/g, '')), ['in-block']],
  ['skips quotations', banned, lacksIn((text) => text.replace(/^>.*/gm, '')), ['in-block']],
  ['skips tags', banned, lacksIn((text) => text.replace(/<[^>]*>/g, '')), ['in-block']],
  ['reads the last lines', banned, lacksIn((text) => text.split('\n').slice(-500).join()), ['among-many-lines']],
  ['reads both ends', banned, lacksIn((text) => text.slice(0, 9000) + text.slice(-9000)), ['among-many-lines']],
  ['counts spaces', words, within((text) => text.split(' ').length), ['wide-spaces']],
  ['counts five lines', words, within((text) => text.split('\n', 5).join(' ').split(/\s+/).length), ['long-in-lines']],
  [
    'takes a value for a pattern',
    specOf({ contains: 'v1.2.3' }, 'It is v1.2.3 now.'),
    (text) => /v1.2.3/.test(text),
    ['inner-changed'],
  ],
  ['takes any Arabic digits', specOf({ equals: '٣٥٠' }, '٣٥٠'), (text) => /^٣[٠-٩]٠$/.test(text), ['inner-changed']],
  [
    'folds only ASCII',
    specOf({ excludes: 'гарантия', case: 'any' }, 'Мы вернём деньги.'),
    (text) => !text.includes('гарантия'),
    ['case-changed'],
  ],
  ['looks at one occurrence', banned, (text) => text.split('FAILED').length !== 2, ['said-twice']],
  [
    'knows two spellings',
    specOf({ excludes: 'sure', case: 'any' }, 'It may be so.'),
    (text) => !/sure|SURE/.test(text),
    ['case-changed'],
  ],
  [
    'finds the digits in a longer number',
    specOf({ near: { value: 42, within: 0 } }, 'It is 42 now.'),
    (text) => /(?<!-)42(?!\.)/.test(text),
    ['added-after', 'added-before'],
  ],
  [
    'passes an empty list',
    specOf({ holds: ({ ids }) => ids.length > 0 && ids.every((id) => id[0] === 'd') }, { ids: ['d1', 'd2', 'd3'] }),
    (it) => it.ids.every((id) => id[0] === 'd'),
    ['empty'],
  ],
  [
    'has a looser limit than a function',
    specOf({ holds: ({ sum }) => sum <= 500 }, { sum: 40 }),
    ({ sum }) => sum <= 501,
    ['past-max'],
  ],
  [
    'checks a format for its pattern',
    specOf({ schema: { items: { format: 'date-time', pattern: '^[\\dT:-]+Z$' } } }, ['2024-03-17T10:00:00Z']),
    (it) => it.every((at) => /^\d{4}-\d\d-\d\dT[0-2]\d:\d\d:\d\d(Z|\+02:00)$/.test(at)),
    ['other-form'],
  ],
  ['allows a sign', specOf({ matches: '^\\d+$' }, '19'), (text) => /^-?\d+$/.test(text), ['added-before']],
])('an audit finds a verifier that %s', (_, spec, verifier, labels) => {
  expect(blame(spec, verifier).wrong).toEqual(expect.arrayContaining(labels));
});

it('an audit finds a built-in value of another script', () => {
  const spec = specOf({ contains: '{{name}}' }, 'Привет, Иван.', { name: 'Иван' }, { vary: ['name'] });
  expect(blame(spec, (text) => text.includes('Иван')).wrong).toContain('fresh-values');
  expect(blame(spec, (text, { name }) => text.includes(name)).wrong).toEqual([]);
});

it("an audit only warns of Python's reading of a pattern, unless the spec switches that off", () => {
  const asInPython = (text) => /^\p{Nd}{4}\n?$/u.test(text);
  const variations = { 'final-line-break': false, 'other-digits': false };
  const blamed = (rest) => blame(specOf({ matches: '^[0-9]{4}$' }, '4711', {}, rest), asInPython);
  expect(blamed({})).toMatchObject({ wrong: [], warned: ['final-line-break', 'other-digits'] });
  expect(blamed({ variations })).toMatchObject({ wrong: [], warned: [] });
});

it('an audit writes a number as the example does', () => {
  const spec = specOf(
    { near: { value: '{{sum}}', within: 0.5 } },
    'Es sind 1.234,56 €.',
    { sum: 1234.56 },
    { vary: ['sum'] },
  );
  const read = (text) => Number(/-?[\d.]+,\d+/.exec(text)?.[0].replaceAll('.', '').replace(',', '.'));
  const near =
    (most) =>
    (text, { sum }) =>
      Math.abs(read(text) - sum) <= most;
  expect(blame(spec, near(0.500001)).wrong).toEqual([]);
  expect(blame(spec, near(0.6)).wrong).toContain('past-max');
});

it('puts no decimal point in a text that has decimal commas', async () => {
  const spec = defineSpec({
    id: 'sum',
    clauses: [{ id: 'sum', near: { value: '{{sum}}', within: 0 } }],
    vary: { sum: [12.5, 734.56] },
    examples: [{ artifact: 'Summe 1.234,56 Punkte', context: { sum: 1234.56 } }],
  });
  const read = (number) => Number(number.replaceAll('.', '').replace(',', '.'));
  const verifier = (text, { sum }) => (text.match(/-?\d[\d.,]*/g) ?? []).map(read).includes(sum);
  expect((await audit({ spec, verifier })).result).toBe('pass');
});
