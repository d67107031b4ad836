import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { finalAnswerIn } from '../golds.js';
import { ANSWERS } from '../sentences.js';
import { differsFromGold, inferType, typeOfGold } from '../values/index.js';
import { withoutItsEnd } from '../values/parts.js';
import { ANSWER_TYPES } from '../values/types.js';
import { ANSWER_KINDS, answersOf } from './index.js';

const allAnswers = (text, type, others = [text]) => {
  const gold = { text, type: typeOfGold(text, type) };
  const material = {
    gold,
    column: text,
    row: {},
    read: {},
    others,
    template: '{{answer}}',
    refused: [],
    pick: (items) => items[0],
  };
  return ANSWER_KINDS.flatMap((kind) => answersOf(kind, material).map((answer) => ({ ...answer, claim: kind.claim })));
};
const wrongValues = (...given) =>
  allAnswers(...given)
    .filter(({ claim, value }) => claim === 'wrong' && value !== undefined)
    .map(({ value }) => value);

it('registers every kind of answer, and has words for each', async () => {
  const files = readdirSync(import.meta.dirname).filter((file) => !/^(index|kind)\.ts$|\.test\./.test(file));
  const exported = (await Promise.all(files.map((file) => import(join(import.meta.dirname, file))))).flatMap(
    Object.values,
  );
  expect(new Set(exported)).toEqual(new Set(ANSWER_KINDS));
  expect(Object.keys(ANSWERS)).toEqual(expect.arrayContaining(ANSWER_KINDS.map(({ name }) => name)));
});

it('calls only numbers wrong that are more than 1% from the gold', () => {
  const golds = fc.tuple(fc.integer({ min: -1e7, max: 1e7 }), fc.integer({ min: 0, max: 6 }));
  const holds = ([digits, places]) => {
    const gold = (digits / 10 ** places).toFixed(places);
    const values = wrongValues(gold, 'number');
    expect(values.length).toBeGreaterThan(3);
    expect(values.filter((value) => !(Math.abs(value - gold) > Math.abs(gold) * 0.00999))).toEqual([]);
  };
  fc.assert(fc.property(golds, holds), { seed: 1, numRuns: 100 });
});

it('makes answers for any gold under any type, and never calls the gold itself wrong or empty', () => {
  const pieces = fc.constantFrom(...'[ ] { } ( ) , " \\frac \\sqrt ^ - . 0 7 x None $ % ! : \n é'.split(' '), ' ');
  const golds = fc
    .array(pieces, { minLength: 1, maxLength: 8 })
    .map((all) => all.join('').trim())
    .filter(Boolean);
  const holds = (gold, type) => {
    const accusing = allAnswers(gold, type).filter(({ claim }) => claim === 'wrong' || claim === 'no-answer');
    expect(accusing.map(({ completion }) => completion)).not.toContain(gold);
  };
  fc.assert(fc.property(golds, fc.constantFrom(...ANSWER_TYPES), holds), { seed: 1, numRuns: 400 });
});

it('puts into a list no number that is beside one of its own', () => {
  const values = wrongValues("['-9.5', '-6.1']", 'list', ["['-6.5']"]);
  expect(values).toContain("['-9.5', '-83.1']");
  expect(values.filter((value) => /-7\.1|-6\.5/.test(value) && value.includes('-9.5'))).toEqual([]);
});

it('adds no call, attribute or power for eval to run', () => {
  const golds = { number: '12', choice: 'B', text: 'ez word', list: 'a, b', json: '{"a": [1]}', math: '2 + 3' };
  const completions = Object.entries(golds).flatMap(([type, gold]) =>
    allAnswers(gold, type).map(({ completion }) => completion),
  );
  expect(
    completions.filter((text) => /\w\(|__|\w\*\*\w|[a-z]\.[a-z]|;|\b(?:exit|quit|import|rm)\b/.test(text)),
  ).toEqual([]);
});

describe('a mathematical answer', () => {
  it.each([
    ['\\frac{1}{2}', '0.5'],
    ['\\dfrac12', '50\\%'],
    ['x = 2', '2'],
    ['2\\sqrt{3}', '\\sqrt{12}'],
    ['(x+1)^2', 'x^{2}+2x+1'],
    ['1 \\pm \\sqrt{2}', '1+\\sqrt{2}, 1-\\sqrt{2}'],
    ['(6,3),(9,5)', '(9, 5), (6, 3)'],
    ['90^\\circ', '\\frac{\\pi}{2}'],
    ['1\\frac{1}{2}', '1.5'],
    ['12 \\text{ cm}^2', '12'],
    ['10{,}000', '10^4'],
    ['5!', '120'],
  ])('%s is not wrong as %s', (a, b) => {
    expect([differsFromGold({ text: a, type: 'math' }, b), differsFromGold({ text: b, type: 'math' }, a)]).toEqual([
      false,
      false,
    ]);
  });

  it.each([
    ['(-\\infty, 0) \\cup (4, \\infty)', '(-\\infty, 0)'],
    ['(1, 2), (3, -4)', '(1, 2)'],
    ['x = 1 \\text{ or } x = -2', 'x = 1'],
    ['\\frac{1}{2}, \\frac{2}{3}', '\\frac{1}{2}'],
    ['\\begin{pmatrix} 1 & 2 \\\\ 3 & 4 \\end{pmatrix}', '\\begin{pmatrix} 1 & 2 \\end{pmatrix}'],
    ['\\begin{pmatrix} 1 & 2 \\\\ \\end{pmatrix}', undefined],
    ['3 or 4', undefined],
    ['\\frac{1}{2}, \\frac{2}{4}', undefined],
    ['n = 4k, k > 1', undefined],
    ['(3, 4)', undefined],
    ['12,\\!000', undefined],
  ])('%s without its end is %s', (text, rest) => expect(withoutItsEnd({ text, type: 'math' })).toBe(rest));

  it('gets wrong values, but no negative that could be the same set', () => {
    expect(wrongValues('\\frac{3}{4}', 'math')).toEqual([
      '-\\frac{3}{4}',
      '7919',
      '0',
      '\\frac{4}{4}',
      '\\frac{3}{5}',
      '\\frac{4}{3}',
    ]);
    expect(wrongValues('3x + 1 + C', 'math')).toEqual(['7919', '0', '4x + 1 + C', '1x + 3 + C']);
    expect(wrongValues('k\\pi', 'math')).toEqual(['7919', '0']);
  });
});

it.each([
  ['9 * 2 = 18\n#### 18', '18'],
  ['So $\\boxed{\\frac{1}{2}}$, or $\\boxed{\\{1, 2\\}}$.', '\\{1, 2\\}'],
  ['<think>a</think><answer> 7 </answer>', '7'],
  ['It takes longer.\nAnswer : A', 'A'],
  ['Add them. The answer is 4.5.', '4.5'],
  ['#### Steps\nAdd them.', undefined],
  ['Paris', undefined],
])('finds the answer in %j', (solution, answer) => expect(finalAnswerIn(solution)).toBe(answer));

it.each([
  ['number', ['1,200', '$5', '-0.5', '25%', '1e-05', '1.80E+01']],
  ['choice', ['(A)', '(C)']],
  ['choice', 'spam ham spam ham spam ham'.split(' ')],
  ['text', ['007', '0101', '2024-01-05', 'Oslo']],
  ['list', ['1 2 3', "['a', 'b']", 'x, y']],
  ['json', ['{"a": 1}', '[[1], [2]]']],
  ['math', ['3/4', '2*x + 1', '7']],
  ['math', ['\\begin{pmatrix} 2 & 4 \\\\ 6 & -8 \\\\ 10 & 12 \\end{pmatrix}']],
  ['open', ['(8 - 4) * 6', '1*2*3*4']],
])('infers %s from %j', (type, golds) => expect(inferType(golds)).toBe(type));
