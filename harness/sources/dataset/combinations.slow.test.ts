// Graders put together from a way to find the answer, a comparison and a scale, over golds that are written in several ways.
import { expect, it } from 'vitest';
import { createRandom } from '../../base/random.js';
import { auditOf } from './testing/rows.js';

const tagged = (text) => /<answer>(.*?)<\/answer>/s.exec(text)?.[1].trim();
const FINDERS = {
  tag: tagged,
  'tag after reasoning': (text) => (/^<think>.*<\/think>/s.test(text) ? tagged(text) : undefined),
  'tag or last number': (text) => tagged(text) ?? text.match(/-?\d[\d,]*(?:\.\d+)?/g)?.at(-1),
  box: (text) => [...text.matchAll(/\\boxed\{([^{}]*)\}/g)].at(-1)?.[1].trim(),
  hashes: (text) => (text.includes('####') ? text.split('####').at(-1).trim() : undefined),
  label: (text) => /answer:\s*(.+)$/im.exec(text)?.[1].trim(),
  whole: (text) => text.trim(),
};

const cleaned = (text) => text.replace(/[$,]/g, '');
const amount = (text) => (/^-?\$?[\d,]*\.?\d+$/.test(text) ? Number(cleaned(text)) : Number.NaN);
const SOUND = {
  'as written': (answer, gold) => answer === gold,
  'gold cleaned': (answer, gold) => answer === cleaned(gold),
  'both cleaned': (answer, gold) => cleaned(answer) === cleaned(gold),
  'as numbers': (answer, gold) => amount(answer) === amount(gold),
};
const MUTANTS = {
  'sign ignored': (answer, gold) => Math.abs(amount(answer)) === Math.abs(amount(gold)),
  'gold anywhere': (answer, gold) => cleaned(answer).includes(cleaned(gold)),
  'digits alone': (answer, gold) => answer.replace(/\D/g, '') === gold.replace(/\D/g, ''),
};

const SCALES = {
  'one or zero': (right) => Number(right),
  'one or minus one': (right) => (right ? 1 : -1),
  'a point for the format': (right, found) => Number(found) + 2 * right,
  'a penalty for the format': (right, found) => (right ? 1 : found ? -0.5 : -1),
  'a penalty for length': (right, _, text) => right - text.length / 2000,
  'a bonus for length': (right, _, text) => right + Math.min(text.length, 400) / 2000,
};

const PLAIN = ['18', '3', '70000', '-10', '0', '2.5', '14', '0.04', '288'];
const GOLDS = {
  text: PLAIN,
  numbers: PLAIN.map(Number),
  'some commas': [...PLAIN, '6,250', '1,450,000'],
  'mostly commas': ['6,250', '14,000', '1,200', '2,500.5', '9', '-3,000'],
  amounts: ['$18', '$3', '$1,200', '$2.50', '$0.99'],
  worked: [...PLAIN, '6,250'].map((gold) => `First 2+2=<<2+2=4>>4.\n#### ${gold}`),
};

it.each([
  ['pass', SOUND],
  ['fail', MUTANTS],
])('gives "%s" to every grader of that kind', async (expected, comparisons) => {
  const random = createRandom(1, expected);
  for (let count = 0; count < 150; count++) {
    const tables = [FINDERS, comparisons, SCALES, GOLDS];
    const names = tables.map((table) => random.pick(Object.keys(table)));
    const [find, compare, scale, golds] = tables.map((table, index) => table[names[index]]);
    const { result } = await auditOf(golds, (text, gold) => {
      const [answer, final] = [find(text), String(gold).split('####').at(-1).trim()];
      return scale(answer !== undefined && compare(answer, final), answer !== undefined, text);
    });
    expect(result, names.join(', ')).toBe(expected);
  }
});
