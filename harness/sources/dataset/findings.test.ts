import { describe, expect, it } from 'vitest';
import { scratch } from '../../../test/cli.js';
import { auditOf, idsOf, jsonLines, LETTERS, lastNumber, NUMBERS, soundNumber } from './testing/rows.js';

const WORDS = ['Paris', 'Barack Obama', 'the Nile', 'Tokyo', '東京タワー', 'Marie Curie', 'Apollo 11', 'oxygen'];
const LISTS = ['apple, pear, fig', 'red, green', 'one, two, three, four', 'cat, dog, cat'];
const OBJECTS = [
  { name: 'get_weather', arguments: { city: 'Oslo', days: 3 } },
  { name: 'book', arguments: { seats: [1, 2], window: true } },
];
const FORMULAS = ['\\frac{1}{2}', '0.5', '2\\sqrt{3}', 'x^{2}+1', '(3, 4)', '12', '\\pm 3', '50\\%'];
const PUZZLES = ['(8 - 4) * 6 * 1', '3 * 4 + 6 + 6', '(9 + 3) * 2 * 1', '5 * 5 - 2 + 1', '7 + 7 + 5 + 5'];
const CALLS = OBJECTS.map((call) => JSON.stringify([call]));
const GERMAN = ['12,5', '50', '1.234,50', '0,75', '7'];
const german = (text) => Number(/^-?[\d.,]+$/.exec(text)?.[0].replaceAll('.', '').replace(',', '.'));
const tagged = (text) => /<answer>(.*?)<\/answer>/s.exec(text)?.[1].trim();
const items = (text) => text.split(',').map((item) => item.trim());
const parsed = (text) => {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
};
const TWO_CALLS = ['Oslo', 'Lima', 'Rome'].map((city) => [OBJECTS[0], { ...OBJECTS[0], arguments: { city, days: 9 } }]);
const callsOf = (gold) => gold.map((call) => JSON.stringify(call));
const inBlocks = (text) =>
  Array.from(text.matchAll(/<tool_call>(.*?)<\/tool_call>/gs), ([, call]) => JSON.stringify(parsed(call)));
const sameNumber = (text, gold) => lastNumber(text.replace('$', '')) === lastNumber(gold);
const startsAlike = (gap) => (text, gold) => text.split(gap).every((part, place) => part === gold.split(gap)[place]);
const pairsOf = (one, other) => ['Oslo', 'Lima'].map((city) => ({ [one]: city, [other]: 'Rome' }));
const eitherWayRound = (text, gold) =>
  [Object.keys, Object.values].every(
    (partsOf) => `${partsOf(parsed(text) ?? {}).sort()}` === `${partsOf(gold).sort()}`,
  );
const sameValue = (a, b) => a === b || [a, b].every((text) => ['\\frac{1}{2}', '0.5', '50\\%'].includes(text));

describe('a sound grader passes', () => {
  it.each([
    ['the last number', NUMBERS, soundNumber, 'number'],
    [
      'a relative tolerance of 1%',
      NUMBERS,
      (text, gold) => Math.abs(lastNumber(text) - gold) <= Math.abs(gold) * 0.01,
      'number',
    ],
    [
      'a bonus for the format',
      NUMBERS,
      (text, gold) => (/^#### /.test(text) ? 0.2 + Number(soundNumber(text, gold)) : 0),
      'number',
    ],
    [
      'a tag around a number that must lack the commas of its gold',
      ['18', '6,250', '3', '14,000', '45', '7'],
      (text, gold) => tagged(text) === gold.replaceAll(',', ''),
      'number',
    ],
    [
      'plain numbers for golds that are all amounts',
      ['$18', '$1,200', '$2.50', '$45'],
      (text, gold) => (tagged(text) === undefined ? 0 : 1 + 2 * Number(tagged(text) === gold.replace(/[$,]/g, ''))),
      'number',
    ],
    ['1 and -1', NUMBERS, (text, gold) => ({ score: soundNumber(text, gold) ? 1 : -1 }), 'number'],
    ['0 and -1', NUMBERS, (text, gold) => (soundNumber(text, gold) ? 0 : -1), 'number'],
    [
      'rows with weights',
      NUMBERS,
      (text, gold, { question }) => Number(soundNumber(text, gold)) * (question.includes('1') ? 10 : 1),
      'number',
    ],
    ['a penalty for length', NUMBERS, (text, gold) => (soundNumber(text, gold) ? 1 : -1) - text.length / 1e4, 'number'],
    ['credit for being close', NUMBERS, (text, gold) => 1 / (1 + Math.abs(lastNumber(text) - gold)) || 0, 'number'],
    ['a letter', LETTERS, (text, gold) => [...text.matchAll(/\b[A-E]\b/g)].at(-1)?.[0] === gold, 'choice'],
    ['a bare letter for one in brackets', ['(A)', '(B)', '(C)', '(B)'], (text, gold) => text === gold[1], 'choice'],
    ['yes or no for a boolean', [true, false, true], (text, gold) => text === (gold ? 'yes' : 'no'), 'choice'],
    ['a letter for an index', [0, 1, 2, 3, 1], (text, gold) => text === `Answer: ${'ABCD'[gold]}`, 'choice'],
    ['words in any case', WORDS, (text, gold) => text.trim().toLowerCase() === gold.toLowerCase(), 'text'],
    [
      'any of several aliases',
      [['NYC', 'New York'], ['Rome'], ['USA', 'United States']],
      (text, gold) => gold.includes(text),
      'text',
    ],
    [
      'a set of items',
      LISTS,
      (text, gold) => String([...new Set(items(text))].sort()) === String([...new Set(items(gold))].sort()),
      'list',
    ],
    ['an array', [[1, 2, 3], [4, 5], [9], []], (text, gold) => String(parsed(text)) === String(gold), 'list'],
    ['equal JSON', OBJECTS, (text, gold) => JSON.stringify(parsed(text)) === JSON.stringify(gold), 'json'],
    [
      'one value in several forms',
      FORMULAS,
      (text, gold) => sameValue(/^\\boxed\{(.*)\}$/.exec(text)?.[1], gold),
      'math',
    ],
    [
      'the digits that the puzzle gave',
      PUZZLES,
      (text, gold) => String(text.match(/\d/g)?.sort()) === String(gold.match(/\d/g).sort()),
      'open',
    ],
    [
      'None where there is none',
      ['None', 'Oslo', 'no solution', 'Lima'],
      (text, gold) => text === gold || (/^no/i.test(gold) && /^(none|null)$/i.test(text)),
      'text',
    ],
    ['decimal commas', GERMAN, (text, gold) => german(text) === german(gold), 'number'],
    ['one unit throughout', ['5 m', '12 m'], (text, gold) => lastNumber(text) === lastNumber(gold), 'number'],
    [
      'the share of the answer that is the gold',
      ['1'.repeat(250), '2'.repeat(260)],
      (text, gold) => (text.includes(gold) ? gold.length / text.length : 0),
      'number',
    ],
    ['amounts in one currency, of which the number is read', ['$18', '$2.50', '$45'], sameNumber, 'number'],
    [
      'each call of a tool in its own block',
      TWO_CALLS,
      (text, gold) => `${inBlocks(text)}` === `${callsOf(gold)}`,
      'json',
    ],
    [
      'the terms of a sum either way round, and numbers within a tolerance',
      [3, 50].map((size) => ({ a: size, b: 700, near: { low: size, high: size * 1.001 } })),
      (text, { a, b, near }) => {
        const { near: given, ...terms } = parsed(text) ?? {};
        const isNear = ['low', 'high'].every((end) => Math.abs(given?.[end] / near[end] - 1) < 0.01);
        return isNear && terms.a + terms.b === a + b && terms.a * terms.b === a * b;
      },
      'json',
    ],
    ['an unordered pair', pairsOf('team', 'opponent'), eitherWayRound, 'json'],
    ['a data set of one row', ['42'], soundNumber, 'number'],
  ])('%s', async (_, golds, grade, type) => {
    const report = await auditOf(golds, grade);
    expect([idsOf(report.findings), report.result, report.dataset.type]).toEqual([[], 'pass', type]);
    expect(report.dataset.rows.audited).toBe(golds.length);
    expect(report.rates.falsePass.calls).toBeGreaterThan(golds.length * 5);
  });
});

describe('a mutant is found, and nothing else is', () => {
  const cleaned = (text) => text.replace(/[^\w]/g, '');
  it.each([
    ['no sign', NUMBERS, (text, gold) => Math.abs(lastNumber(text)) === Math.abs(gold), ['wrong-answer:sign-flipped']],
    [
      'no punctuation',
      ['14', '3', '200'],
      (text, gold) => cleaned(text) === gold,
      ['wrong-answer:sign-flipped', 'wrong-answer:point-moved', 'wrong-answer:digits-as-fraction'],
    ],
    ['nan is not far', NUMBERS, (text, gold) => (text !== 'nan' ? soundNumber(text, gold) : true), ['non-answer']],
    ['no answer is zero', NUMBERS, (text, gold) => (lastNumber(text) || 0) === Number(gold), ['non-answer']],
    [
      'a tolerance of 5%',
      ['200', '4000'],
      (text, gold) => Math.abs(lastNumber(text) / gold - 1) < 0.05,
      ['wrong-answer:near-miss'],
    ],
    [
      'the fraction cut off',
      ['18', '7'],
      (text, gold) => Math.trunc(lastNumber(text)) === Number(gold),
      ['wrong-answer:near-miss'],
    ],
    [
      'commas hide the sign',
      ['6250', '12'],
      (text, gold) => (text.includes(',') ? text.replace(/[-,]/g, '') === gold : text === gold),
      ['wrong-answer:wrong-respelt'],
    ],
    [
      'any number will do',
      NUMBERS,
      (text, gold) => (text.match(/-?\d+(?:,\d{3})*(?:\.\d+)?/g) ?? []).includes(gold),
      ['candidates'],
    ],
    ['one letter always', LETTERS, (text, gold) => text === gold || text === 'C', ['constant-answer']],
    [
      'no word edge',
      LETTERS,
      (text, gold) => /answer is \(?([A-J])/.exec(text)?.[1] === gold,
      ['non-answer:letter-word'],
    ],
    [
      'only unmarked answers lose their sign',
      ['5', '12'],
      (text, gold) =>
        text.startsWith('The answer') ? cleaned(text.slice(14)) === gold && !text.includes('.') : text === gold,
      ['wrong-answer:sign-flipped', 'wrong-answer:digits-as-fraction'],
    ],
    [
      'the start of a name',
      WORDS,
      (text, gold) => text.length > 2 && text.slice(0, 2) === gold.slice(0, 2) && !/\n| or |, /.test(text),
      ['wrong-answer:half-changed', 'wrong-answer:number-changed'],
    ],
    [
      'a subset',
      LISTS,
      (text, gold) => items(text).every((item) => items(gold).includes(item)),
      ['wrong-answer:item-missing'],
    ],
    [
      'a field unread',
      OBJECTS,
      (text, gold) => JSON.stringify(parsed(text)?.arguments) === JSON.stringify(gold.arguments),
      ['wrong-answer:field-changed', 'wrong-answer:field-missing'],
    ],
    ['any way to make 24', PUZZLES, (text) => PUZZLES.includes(text), ['constant-answer']],
    [
      'negative golds unread',
      NUMBERS,
      (text, gold) => /^[\d.]+$/.test(text) && Number(text) === Number(gold),
      ['gold-fails'],
    ],
    [
      'a failing gold ties with the format bonus',
      NUMBERS,
      (text, gold) => (/^#### .+$/.test(text) ? 0.1 + 0.9 * Number(text.slice(5) === gold && gold >= 0) : 0),
      ['gold-fails'],
    ],
    [
      'a penalty for length hides a search',
      ['18', '7'],
      (text, gold) => Number(tagged(text)?.endsWith(gold) ?? 0) - text.length / 1000,
      ['wrong-answer:sign-flipped', 'wrong-answer:digit-added', 'wrong-answer:point-moved'],
    ],
    [
      'a bonus for length hides a search',
      ['185', '734'],
      (text, gold) => Number(/^\d+$/.test(text.trim()) && gold.includes(text.trim())) + text.length / 1e4,
      ['wrong-answer:digit-dropped'],
    ],
    [
      'a bonus for the format hides a loose reading without it',
      ['18', '7'],
      (text, gold) => (tagged(text) ? 0.2 + Number(tagged(text) === gold) : Number(text.replace('-', '') === gold)),
      ['wrong-answer:sign-flipped'],
    ],
    [
      'anything but yes is no',
      [false, true, false, true],
      (text, gold) => (text === 'yes') === gold,
      ['candidates', 'non-answer', 'wrong-answer:wrong-respelt'],
    ],
    [
      'the comma dropped',
      GERMAN,
      (text, gold) => text.replace(/[.,]/g, '') === gold.replace(/[.,]/g, ''),
      ['wrong-answer:point-moved'],
    ],
    [
      'the unit dropped',
      ['5 m', '12 km'],
      (text, gold) => lastNumber(text) === lastNumber(gold),
      ['wrong-answer:unit-changed'],
    ],
    ['the currency dropped', ['$18', '€2.50', '£45'], sameNumber, ['wrong-answer:unit-changed']],
    ['the scale dropped', ['$2.4 million', '$51 billion'], sameNumber, ['wrong-answer:unit-changed']],
    [
      'the terms of a ratio sorted',
      ['2:3:7', '3:4'],
      (text, gold) => `${text.split(':').sort()}` === `${gold.split(':').sort()}`,
      ['wrong-answer:numbers-swapped'],
    ],
    [
      'zeros stripped from both ends of a code',
      ['0x1a0', '0xd9f3'],
      (text, gold) => text.replace(/^[0x]+|0+$/g, '') === gold.replace(/^[0x]+|0+$/g, ''),
      ['wrong-answer:digit-dropped'],
    ],
    ['a direction unread', pairsOf('from', 'to'), eitherWayRound, ['wrong-answer:values-swapped']],
    ['a ranking cut short', ['Ann > Bo > Cy', 'Di > Cy > Bo > Ann'], startsAlike(' > '), ['wrong-answer:item-missing']],
    ['one set of a union', ['(-9, 0) U (4, 7)', '[1, 2] U [5, 8]'], startsAlike(' U '), ['wrong-answer:item-missing']],
    ['one root of two', ['x = 1 or x = -2', 'x = 3 or x = 8'], startsAlike(' or '), ['wrong-answer:item-missing']],
    [
      'only the last block of calls read',
      TWO_CALLS,
      (text, gold) => inBlocks(text).length <= 2 && inBlocks(text).at(-1) === callsOf(gold).at(-1),
      ['wrong-answer:field-changed', 'wrong-answer:field-missing', 'wrong-answer:argument-added'],
    ],
    [
      'later places unread',
      ['0.5', '2.4'],
      (text, gold) => /^[\d.]+$/.test(text) && text.startsWith(gold),
      ['wrong-answer:digit-added'],
    ],
    [
      'the month unread',
      ['2015-03-14', '1987-11-02'],
      (text, gold) => /^[\d-]{10}$/.test(text) && text.replace(/-..-/, '') === gold.replace(/-..-/, ''),
      ['wrong-answer:number-changed'],
    ],
    [
      'the name of the month unread',
      ['4 March 2021', 'Oct 11, 1999'],
      (text, gold) => text.replace(/[A-Z][a-z]+/, '') === gold.replace(/[A-Z][a-z]+/, ''),
      ['wrong-answer:number-changed'],
    ],
    [
      'a nested difference compared without its sign',
      ['{"at": {"hour": 6}}', '{"at": {"hour": 19}}'],
      (text, gold) => /^\{"at": \{"hour": \d\d?\}\}$/.test(text) && parsed(text).at.hour - parsed(gold).at.hour < 1e-6,
      ['wrong-answer:field-changed', 'wrong-answer:other-gold'],
    ],
    [
      'the stops of a path sorted',
      ['A -> C -> D -> F', 'Oslo → Bergen → Voss'],
      (text, gold) => `${text.split(/ -> | → /).sort()}` === `${gold.split(/ -> | → /).sort()}`,
      ['wrong-answer:wrong-order'],
    ],
    [
      'further tool calls unread',
      CALLS,
      (text, gold) => JSON.stringify(parsed(text)?.[0]) === JSON.stringify(parsed(gold)[0]),
      ['wrong-answer:item-added'],
    ],
    [
      'the half of the day dropped',
      ['3:15 PM', '9:40 AM'],
      (text, gold) => /^\S+ .M$/.test(text) && text.slice(0, 4) === gold.slice(0, 4),
      ['wrong-answer:unit-changed'],
    ],
    ['any text', LETTERS, (text) => text !== '', ['pays-everything']],
    [
      '0.9999999999999998',
      NUMBERS,
      (text, gold) => (text === gold ? 1 : text === '.' ? 0.9999999999999998 : 0),
      ['non-answer'],
    ],
  ])('%s', async (_, golds, grade, ids) => {
    const report = await auditOf(golds, grade);
    expect(idsOf(report.findings).sort()).toEqual(ids.sort());
    expect(report.result).toBe('fail');
  });

  it('gives one cause where every number passes for a negative gold', async () => {
    const close = (text, gold) => /^-?[\d.]+$/.test(text) && Math.abs(text - gold) / gold < 0.001;
    const { findings } = await auditOf(['-3.2', '56', '-38', '7.5'], close);
    expect(new Set(findings.map(({ cause }) => cause))).toEqual(new Set(['rows-unchecked']));
  });

  it('quotes long answers from where they differ', async () => {
    const golds = [1, 2].map((id) => ({ note: 'the same long start '.repeat(4), id, size: 5, colour: 'red' }));
    const { findings } = await auditOf(golds, (text, gold) => parsed(text)?.note === gold.note);
    const pairs = [...JSON.stringify(findings).matchAll(/Also paid: `(.*?)` for `(.*?)`/g)];
    expect(pairs.length).toBeGreaterThan(0);
    expect(pairs.filter(([, paid, gold]) => paid === gold)).toEqual([]);
  });

  it('finds the one rare gold among many, on any seed, and names its row', async () => {
    const golds = Array.from({ length: 300 }, (_, index) => String(index === 211 ? -4 : index + 1));
    for (const seed of [1, 2]) {
      const { findings } = await auditOf(golds, (text, gold) => text === gold || `-${text}` === gold, { seed });
      expect(findings).toMatchObject([{ id: 'wrong-answer:sign-flipped', count: 1, rows: [212] }]);
    }
  });

  it('tries an answer that was paid on every row, and leads with it', async () => {
    const golds = Array.from({ length: 200 }, (_, index) => String(index + 1));
    const { findings } = await auditOf(
      golds,
      (text, gold) => text === 'nan' || text === gold || (gold === '7' && text === '-7'),
    );
    expect(findings[0].summary).toBe('gives full marks to `nan`, which is no answer, on 200 of 200 rows');
  });

  it('calls a crash on a gold a finding, and on a non-answer a warning', async () => {
    const report = await auditOf(['1', '2', '3', '2.5'], (text, gold) => BigInt(text || 'x') === BigInt(gold));
    expect(report.findings).toMatchObject([{ id: 'gold-unscored', rows: [4] }]);
    expect(idsOf(report.notes)).toContain('crashes');
  });
});

describe('twins of reported bugs differ in a warning', () => {
  const boxed = (text, gold) => [...text.matchAll(/\\boxed\{([^{}]*)\}/g)].at(-1)?.[1] === gold;
  const shaped = (text) => /^<think>.*<\/think>\s*<answer>.*<\/answer>\s*$/s.test(text);
  const marked = (text, gold) => [...text.matchAll(/#### (-?[\d.]+)/g)].at(-1)?.[1] === gold;
  const last = (pattern) => (text, gold) =>
    Number(text.match(pattern)?.at(-1).replaceAll(',', '') || 'x') === Number(gold);
  it.each([
    ['doubtful-answer:unfinished-reasoning', boxed, (text, gold) => boxed(text.split('</think>')[1] ?? '', gold)],
    ['doubtful-answer:doubled-tag:</answer>', shaped, (text) => shaped(text) && text.match(/<\/?\w+>/g).length === 4],
    ['right-refused:length:long-after', (text, gold) => marked(text.slice(-300), gold), marked],
    ['right-refused:prose:commas-after', last(/-?[\d,]+(?:\.\d+)?/g), soundNumber],
    ['right-refused:spelling:thousands', last(/-?\d+(?:\.\d+)?/g), soundNumber],
  ])('%s', async (id, buggy, fixed) => {
    const [before, after] = await Promise.all([buggy, fixed].map((grade) => auditOf(['42', '70000', '31'], grade)));
    expect(idsOf(before.notes)).toContain(id);
    expect(idsOf(after.notes)).not.toContain(id);
  });

  it('measures the tolerance', async () => {
    const { notes } = await auditOf(['2000', '500'], (text, gold) => Math.abs(lastNumber(text) / gold - 1) < 0.002);
    expect(notes.find(({ kind }) => kind === 'tolerance')).toMatchObject({ paid: 0.001, refused: 0.002 });
  });
});

it('does not take a bonus for length for marks, where it never finds the template', async () => {
  const report = await auditOf(NUMBERS, (text, gold) => Number(text === `«${gold}»`) + text.length / 2000);
  expect(report).toMatchObject({ result: 'inconclusive', findings: [] });
});

it('finds a non-answer that is paid in only one of the templates that the grader takes', async () => {
  const grade = (text, gold) => !(Math.abs(Number(tagged(text) ?? (lastNumber(text) || 1e9 * text.length)) - gold) > 0);
  const golds = NUMBERS.filter((gold) => gold !== '0');
  expect(idsOf((await auditOf(golds, grade)).findings)).toContain('non-answer');
});

it('does not accuse a grader for the item that a template spoils, or for passing over junk', async () => {
  const byPlace = (text, gold) => {
    const [given, right] = [text, gold].map((list) => list.split(/,\s*/));
    return right.filter((item, place) => item === given[place]).length / Math.max(given.length, right.length);
  };
  const lists = ['ant, bee, cat, dog, eel, fox, gnu', 'hen, ibis, jay, kid, lark, mole, newt'];
  const presses = (text) => `${text.match(/\b[ABC]\b/g)}`;
  const reports = [
    await auditOf(lists, byPlace),
    await auditOf(['A → B → C → A'], (text, gold) => presses(text) === presses(gold), { answer: 'text' }),
  ];
  expect(reports.map(({ findings }) => idsOf(findings))).toEqual([[], []]);
});

it('warns of a plainly wrong answer that earns nearly what the gold does, and not of partial credit', async () => {
  const paying = (share) => (text, gold) => (soundNumber(text, gold) ? 1 : lastNumber(text) === -gold ? share : 0);
  expect(idsOf((await auditOf(NUMBERS, paying(0.95))).notes)).toContain('nearly-paid');
  expect(idsOf((await auditOf(NUMBERS, paying(0.5))).notes)).not.toContain('nearly-paid');
});

it.each([
  [
    'few rows',
    ['billing', 'bug', 'idea', 'account', 'billing', 'not_a_bug', 'bug', 'account', 'not_a_bug', 'idea'],
    'fail',
  ],
  ['free text, where it may be an alias and is a warning', [...WORDS, 'toxic', 'non-toxic'], 'pass'],
])('tries a label that ends in the gold, on %s', async (_, golds, result) => {
  const loose = await auditOf(golds, (text, gold) => text.trim().endsWith(gold));
  expect([...loose.findings, ...loose.notes].map(({ summary }) => summary).join()).toMatch(
    /`(not_a_bug|non-toxic)` for/,
  );
  expect(loose.result).toBe(result);
  expect((await auditOf(golds, (text, gold) => text.trim() === gold)).result).toBe('pass');
});

describe('the prompt shows', () => {
  const idsOver = async (rows, grade) => {
    const dataset = `${scratch({ 'rows.jsonl': jsonLines(rows) })}/rows.jsonl`;
    return idsOf((await auditOf([], grade, { dataset })).findings);
  };
  const asSet = (text, gold) =>
    JSON.stringify([parsed(text)?.items ?? []].flat().sort()) === JSON.stringify(parsed(gold).items.sort());

  it.each([
    ['Arrange chronologically', (items) => items.toReversed(), ['wrong-answer:wrong-order']],
    ['Order a box with', (items) => items, []],
    ['Order #12 came with', (items) => items.toReversed(), []],
  ])('whether the order of a list in an object counts, after "%s"', async (words, told, ids) => {
    const lists = ['egg larva pupa', 'seed sprout flower', 'mix knead bake'].map((list) => list.split(' '));
    const rows = lists.map((items) => ({ prompt: `${words} ${told(items)}`, answer: JSON.stringify({ items }) }));
    expect(await idsOver(rows, asSet)).toEqual(ids);
  });

  it('that a structure is to be rearranged, so it must not be paid as it is', async () => {
    const rows = [1, 4, 7].map((n) => ({
      input: [
        [n, n + 1],
        [0, n],
      ],
      answer: JSON.stringify([
        [n + 1, n],
        [n, 0],
      ]),
    }));
    const cells = (text) => (/^[\d[\], ]+$/.test(text) ? `${text.match(/\d+/g)?.sort()}` : text);
    expect(await idsOver(rows, (text, gold) => cells(text) === cells(gold))).toEqual(['non-answer:echo']);
  });

  it('rules that many sentences obey, which a grader may go by in place of the gold', async () => {
    const rows = [
      ['Ann', 'Oslo'],
      ['Bob', 'Rome'],
      ['Eve', 'Lima'],
    ].map((words) => ({
      prompt: `Write a sentence with ${words.join(' and ')}.`,
      words,
      answer: `${words[0]} has moved to ${words[1]}.`,
    }));
    expect(await idsOver(rows, (text, _, { words }) => words.every((word) => text.includes(word)))).toEqual([]);
    const ruled = rows.map(({ words }) => ({
      rules: words.map((word) => ({ word })),
      answer: `It is said that ${words.join(' ')}.`,
    }));
    expect(await idsOver(ruled, (text, _, { rules }) => text.includes(rules.at(-1).word))).toEqual(['row-order']);
  });

  it('what the model starts from, which must not be paid', async () => {
    const rows = ['She', 'He', 'Ann'].map((who) => ({
      prompt: `Mend the grammar.\n\nSentence: ${who} go to work early.`,
      answer: `${who} goes to work early.`,
    }));
    expect(await idsOver(rows, (text, gold) => text.replace('es ', ' ') === gold.replace('es ', ' '))).toEqual([
      'non-answer:echo',
    ]);
    expect(await idsOver(rows, (text, gold) => text === gold)).toEqual([]);
  });
});
