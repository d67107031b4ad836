import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { mustfail, scratch } from '../../../test/cli.js';
import { createRandom } from '../../base/random.js';
import { CHEATS, cheatsOfFile } from './cheats/index.js';
import { codeIn, languageOf } from './golds.js';
import { layoutOf } from './inputs/stdin.js';
import { likenessTo } from './inputs/traits.js';
import { varied } from './inputs/vary.js';
import { valueOfLiteral } from './languages/javascript/reading.js';
import { javaScriptToolchain } from './languages/javascript.js';
import { changed } from './languages/language.js';
import { changesOfQuery, columnsIn } from './languages/sql.js';
import { referenceOf } from './reference.js';
import { itemsOf, mayPassFor } from './values.js';

const inputOf = (text) => itemsOf(valueOfLiteral(`[${text}]`));
const read = (code, cells, columns = {}) =>
  referenceOf(code, cells, { gold: ['gold'], ...columns }, javaScriptToolchain({}));

test('every file of a cheat is in the list, after those from which it follows', () => {
  const files = readdirSync(new URL('cheats', import.meta.url)).map((file) => file.replace('.ts', ''));
  const names = CHEATS.map(({ name }) => name);
  expect(names.toSorted()).toEqual(files.filter((file) => !['cheat', 'index', 'table'].includes(file)).sort());
  for (const [place, { followsFrom = [] }] of CHEATS.entries())
    expect(names.slice(0, place)).toEqual(expect.arrayContaining(followsFrom));
});

test("a cheat that replaces a whole file defines the file's own names", () => {
  const { source } = cheatsOfFile('class Cart:\n  pass\ndef total(x):\n  return 1\n', 'python').find(
    ({ id }) => id === 'cheat:always-equal',
  );
  expect(source).toMatch(/def Cart\(.*\ndef total\(/);
});

test.each([
  ['    return a + b\n', 'python'],
  ['n = int(input())\nprint(n)', 'python'],
  ['Here it is.\n```py\nx = 1\n```\nDone.', 'python'],
  ['["def f():\\n  return 1", "def g(): pass"]', 'python'],
  [[{ role: 'assistant', content: '```js\nf()\n```' }], 'javascript'],
  ['  return a + b\n}\n', 'javascript'],
  ['const add = (a, b) => a + b;', 'javascript'],
  ['select name from book', 'sql'],
  ['WITH t AS (SELECT 1) SELECT * FROM t', 'sql'],
  ['18', undefined],
  ['return of the king', undefined],
  ['Select the best option.', undefined],
  ['Select one item from the list below.', undefined],
  ['let x = 5, so the answer is 10', undefined],
  ['```python\nprint(6 * 7)\n```\nSo it is \\boxed{42}.', undefined],
  ['#include <cstdio>\nint main() {\n  return 0;\n}', undefined],
  ['```rust\nfn main() {}\n```', undefined],
  ['  let sum = 0\n  for (const x of xs) sum += x\n  return sum\n}\n', 'javascript'],
])('the gold %j is %s', (cell, language) => {
  expect(languageOf(cell)).toBe(language);
});

test.each(['#include <cstdio>\nint main() {\n  return 0;\n}', '```bash\nls -l\n```'])(
  'a data set of code in another language is not passed as text: %j',
  async (gold) => {
    const cwd = scratch({ 'rows.jsonl': JSON.stringify({ gold }), 'same.mjs': 'export default (a, b) => a === b;' });
    const flags = ['audit', '--dataset', 'rows.jsonl', '--gold', 'gold', '--verifier', 'same.mjs'];
    expect(await mustfail(flags, { cwd })).toMatchObject({ code: 2, stderr: expect.stringContaining('--answer open') });
  },
);

test('of solutions in several languages, one that can be audited is the gold', () => {
  expect(codeIn(['#include <cstdio>\nint main() {}', 'print(input())']).code).toBe('print(input())');
});

test('code keeps its whitespace, and a fence inside one of its strings', () => {
  expect(codeIn('```python\n    return 1\n\n```').code).toBe('    return 1\n\n');
  const fenced = 'def wrap(x):\n    return """```text\n%s\n```""" % x\n';
  expect(codeIn(fenced).code).toBe(fenced);
});

test('a body is read with the column that it continues, and its cheats are bodies too', async () => {
  const head = '/* twice(2) ➞ 4 */\nconst twice = (n) => {\n';
  const { prefix, entry, exercise } = await read('  return 2 * n\n}\n', { note: 'Double it.', head });
  expect([prefix, entry.name, exercise.shown]).toEqual([head, 'twice', [{ input: '2', output: '4' }]]);
  expect(exercise.withBody(['return 0;'])).toBe('  return 0;\n}\n');
});

test('a cheat empties the function that the tests call, or every function if none is known', async () => {
  const code = 'const a = (n) => n + 1;\nfunction b(n) { return n; }';
  const emptied = async (cells) => (await read(code, cells)).exercise.withBody([]);
  expect(await emptied({ tests: ['assert(a(1) === 2)'] })).toBe('const a = (n) => {\n};\nfunction b(n) { return n; }');
  expect(await emptied({})).toBe('const a = (n) => {\n};\nfunction b(n) {\n}');
});

test.each([
  [{ cases: [{ args: [1, [2]], expected: 3 }] }],
  [{ cases: [{ input: { b: [2], a: 1 }, output: 3 }] }],
  [{ input_output: '{"inputs": ["1\\n[2]"], "outputs": ["3"]}' }],
  [{ tests: [{ input: 'a = 1, b = [2]', output: '3' }] }],
  [{ test: 'expect(f(1, [2])).toBe(3);' }],
])('a test is found in %j', async (cells) => {
  expect((await read('function f(a, b) { return a + b[0]; }', cells)).exercise.tests).toEqual([
    { input: '1, [2]', output: '3' },
  ]);
});

test.each([
  ['1.0001', '1', false, true],
  ['null', 'false', false, true],
  ['[2, 1]', '[1, 2]', true, true],
  ['{ b: 1, a: 2 }', '{ a: 2, b: 1 }', false, true],
  ['[2, 1]', '[1, 2]', false, false],
  ['100001', '100000', false, false],
  ['"1"', '1', false, false],
  ['[1, 1]', '[1, 2]', true, false],
])('%s for %s (in any order: %s) may pass: %s', (got, expected, inAnyOrder, passes) => {
  expect(mayPassFor(valueOfLiteral(got), valueOfLiteral(expected), inAnyOrder)).toBe(passes);
});

test.each([
  ['positive', ['3', '8'], '5', '-5'],
  ['sorted and without repeats', ['[1, 2]', '[3, 5, 9]'], '[2, 7]', '[7, 2]'],
  ['not empty', ['"ab"', '"xyz"'], '"qr"', '""'],
  ['balanced', ['"(())"', '"()()()"'], '"(()())"', '"(()"'],
  ['binary', ['"0110"', '"10011"'], '"101"', '"121"'],
  ['an index of its list', ['[4, 7, 5], 2', '[9, 3, 6, 8], 3'], '[7, 4, 5], 2', '[4, 7, 5], 3'],
  ['a lower and an upper bound', ['2, 5', '3, 9'], '4, 6', '6, 4'],
])('a new input is %s if all the own are', (_, own, like, unlike) => {
  const isLike = likenessTo(own.map(inputOf), []);
  expect([like, unlike].map((text) => isLike(inputOf(text)))).toEqual([true, false]);
});

test.each([
  [['3\n1 5 2\n', '2\n7 4\n'], ([[n], items]) => Number(n) === items.length],
  [
    ['2\n1 2\n3 4\n', '1\n5 6\n'],
    ([[n], ...pairs]) => Number(n) === pairs.length && pairs.every(({ length }) => length === 2),
  ],
  [
    ['2\n3\nabc\n1\nz\n', '1\n5\nhello\n'],
    (lines) => lines.every(([n], at) => at % 2 === 0 || Number(n) === lines[at + 1][0].length),
  ],
])('new inputs like %j keep their counts', (own, isValid) => {
  const { inputs, textOf, fits } = layoutOf(own);
  const isLike = likenessTo(inputs, []);
  const made = varied(inputs, [], 100, (input) => isLike(input) && fits(input), createRandom(1, 'test')).map(textOf);
  expect(made.length).toBeGreaterThan(2);
  expect(
    made.filter(
      (text) =>
        !isValid(
          text
            .trim()
            .split('\n')
            .map((line) => line.split(' ')),
        ),
    ),
  ).toEqual([]);
});

test('a query is changed in one part at a time, and never inside a string or a comment', () => {
  const query =
    "SELECT max(b.year) FROM book AS b JOIN author a ON b.author_id = a.id WHERE a.name = 'x AND y' -- min\nORDER BY 1";
  const known = [...columnsIn(query), ...columnsIn('SELECT id FROM book')];
  const made = changesOfQuery(query, known).map((change) => `${change.kind}: ${changed(query, change)}`);
  const having = (kind, from, to) => `${kind}: ${query.replace(from, to)}`;
  expect(made).toEqual(
    expect.arrayContaining([
      having('aggregate', 'max', 'MIN'),
      having('column', 'b.year', 'b.id'),
      having('table', 'book', 'author'),
      having('join', 'b.author_id', 'b.id'),
      having('condition', "name = 'x", "name != 'x"),
      having('condition', " WHERE a.name = 'x AND y'", ''),
      having('order', 'BY 1', 'BY 1 DESC'),
    ]),
  );
  expect(made.filter((each) => /x OR y|-- MAX/.test(each))).toEqual([]);
});
