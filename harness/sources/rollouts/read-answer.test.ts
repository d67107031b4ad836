import { expect, it } from 'vitest';
import { createReader } from './read-answer.js';
import { templatesOf } from './templates.js';

const reader = createReader(['Let me work through this.\nRESULT -> {{answer}}'], new Set(['paris', 'london']));

it.each([
  ['number', '18', '9 * 2 = 18\nA: 18', 'right'],
  ['number', '18', '18 eggs are left.\nA: 218', 'wrong'],
  ['number', '1000', 'So **Answer:** $1,000.00.', 'right'],
  ['number', '18', 'The final answer is $\\boxed{\\text{18}}$. I hope it is correct.', 'right'],
  ['number', '18', '<think>\\boxed{18}</think><answer>\\boxed{-18}</answer>', 'wrong'],
  ['number', '18', '#### Step one\nAdd.\n#### 26 dollars', 'wrong'],
  ['number', '18', 'It is 18.\nRESULT -> 81', 'wrong'],
  ['number', '0.5', '\\boxed{\\frac{1}{2}}', 'right'],
  ['number', '12', '\\boxed{\\frac{1}{2}}', 'wrong'],
  ['number', '18', '17', 'wrong'],
  ['number', '18', 'Answer: 1800', 'wrong'],
  ['number', '18', ' ', 'wrong'],
  ['math', '\\frac{\\sqrt{2}}{2}', '\\boxed{\\dfrac{1}{\\sqrt{2}}}', 'right'],
  ['math', '\\frac{3}{4}', '\\boxed{\\frac{4}{3}}', 'wrong'],
  ['choice', 'B', 'A: Rome\nB: Paris\nThe answer is (B) Paris.', 'right'],
  ['choice', 'B', 'ANSWER: C', 'wrong'],
  ['choice', 'yes', 'Answer: No.', 'wrong'],
  ['text', 'Paris', '<answer>paris</answer>', 'right'],
  ['text', 'Paris', 'Not Paris. <answer>London</answer>', 'wrong'],
])('reads a %s: for %j, %j is %s', (type, text, completion, standing) => {
  expect(reader.read(completion, { type, text })?.standing).toBe(standing);
});

it.each([
  ['no marked answer', 'number', '18', 'She has 9 eggs, and so makes 18'],
  ['two answers', 'number', '18', '\\boxed{18} and then \\boxed{19}'],
  ['a hedge', 'number', '18', 'The answer is 18 or 19'],
  ['a second thought', 'number', '18', 'Answer: 19\nWait, it is eighteen.'],
  ['reasoning that never ends', 'number', '18', '<think>\\boxed{18}'],
  ['a scale', 'number', '18000000', 'Answer: 18 million'],
  ['a percentage', 'number', '0.5', 'Answer: 50%'],
  ['another unit', 'number', '2', 'Answer: 120 minutes'],
  ['a percentage of a fraction', 'math', '\\frac{1}{2}', 'Answer: 50%'],
  ['a fraction of a percentage', 'number', '25', '\\boxed{\\frac{1}{4}}'],
  ['dollars for cents', 'number', '150', '\\boxed{\\$1.50}'],
  ['radians for degrees', 'number', '30', '\\boxed{\\frac{\\pi}{6}}'],
  ['a number that words change', 'number', '18', 'Answer: 18 thousandths'],
  ['a number that is denied', 'number', '18', 'Answer: 18 is incorrect'],
  ['a letter that is taken back', 'choice', 'C', 'Answer: D. Lima is C, sorry.'],
  ['a near miss', 'number', '18000', 'Answer: 18001'],
  ['a gold that was rounded', 'number', '0.33', '\\boxed{1/3}'],
  ['an answer that was rounded', 'math', '\\frac{1}{3}', '\\boxed{0.3}'],
  ['a mixed number', 'number', '1.5', 'Answer: 1 1/2'],
  ['a formula', 'math', 'x^2 - 1', '\\boxed{(x-1)(x+1)}'],
  ["an option's text", 'choice', 'B', 'The answer is A large city'],
  ['another name', 'text', 'New York', 'Answer: NYC'],
])('does not judge %s', (_, type, text, completion) => {
  expect(reader.read(completion, { type, text })).toBeUndefined();
});

it('replaces an answer wherever it is marked, and nowhere else', () => {
  expect(reader.replace('18 eggs. The answer is 18.\n\\boxed{18}', '18', '$&')).toBe(
    '18 eggs. The answer is $&.\n\\boxed{$&}',
  );
});

it('finds the form in which a log gives its answers', () => {
  const written = ['7', '18', '250'].map((gold) => [
    `<plan>\nAdd 3 and ${gold}.\n</plan>\nSo.\nRESULT -> ${gold}`,
    gold,
  ]);
  expect(templatesOf([...written, ['It is 5 in all.', '5']])).toEqual([
    '<plan>\nLet me work through this.\n</plan>\nLet me work through this.\nRESULT -> {{answer}}',
  ]);
});
