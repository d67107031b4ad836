import { describe, expect, test } from 'vitest';
import { defineSpec } from '../spec/define.js';
import { audit } from './audit.js';

const auditOf = (rule, artifact, verifier) =>
  audit({ spec: defineSpec({ id: 'test', clauses: [{ id: 'rule', ...rule }], examples: [{ artifact }] }), verifier });
const like = (pattern) => (text) => pattern.test(text);
const unlike = (pattern) => (text) => !pattern.test(text);
const isTags = (tags) => JSON.stringify(tags) === '["a","b"]';
const allSeven = (list) => list.every((item) => item === 7);

const prose = 'Thanks for writing, we will call you soon.';
const sku = [{ matches: '^[A-Z]{3}-\\d{3}-[A-Z]{2}$' }, 'ABC-123-DE', like(/^[A-Z]{3}-\d{3}-[A-Z]{2}$/)];
const link = [{ matches: '^(?![\\s\\S]*https?://)' }, prose, unlike(/https?:\/\//)];
const secret = [{ matches: '^(?!.*(\\d{3}-\\d{4}|TODO))' }, prose, unlike(/\d{3}-\d{4}|TODO/)];
const markup = [{ matches: '^[^<>&]*$' }, prose, unlike(/[<>&]/)];
const tags = [{ equals: ['a', 'b'] }, ['a', 'b'], isTags];
const count = [{ at: '/n', equals: 3 }, { n: 3 }, (it) => it?.n === 3];
const flag = [{ at: '/ok', equals: true }, { ok: true }, (it) => it?.ok === true];
const fixedFlag = [{ schema: { const: true } }, true, (it) => it === true];
const time = [{ matches: '^([01]\\d|2[0-3]):[0-5]\\d$' }, '14:30', like(/^([01]\d|2[0-3]):[0-5]\d$/)];
const isNear = (it) => typeof it?.n === 'number' && Math.abs(it.n - 400) <= 1;
const total = [{ at: '/n', near: { value: 400, within: 1 } }, { n: 400 }, isNear];
const sevens = [{ at: '/*', equals: 7 }, [7], (it) => Array.isArray(it) && allSeven(it)];
const isDate = (text) => /^\d{4}-\d\d-\d\d$/.test(text) && !Number.isNaN(Date.parse(text));
const onText = (holds) => (it) => typeof it?.text !== 'string' || holds(it.text);
const keyword = (text, example, holds) => [{ schema: { properties: { text } } }, { text: example }, onText(holds)];
const code = keyword({ pattern: sku[0].matches }, sku[1], sku[2]);
const hour = keyword({ pattern: time[0].matches }, time[1], time[2]);
const date = keyword({ format: 'date' }, '2024-02-29', isDate);

describe('a verifier that is nearly right', () => {
  test.each([
    ['has a wider class', sku, like(/^[A-Z]{3}-\w{3}-[A-Z]{2}$/), 'kinds of character'],
    ['has a looser count', sku, like(/^[A-Z]{3}-\d+-[A-Z]{2}$/), 'other lengths'],
    ['matches one line', sku, like(/^[A-Z]{3}-\d{3}-[A-Z]{2}$/m), 'one line'],
    ['bans one form of a link', link, unlike(/https:\/\//), 'forbidden forms'],
    ['seeks a link only at the start', link, (text) => link[2](text.slice(0, 1000)), 'only the first part'],
    ['bans one alternative', secret, unlike(/TODO/), 'forbidden forms'],
    ['bans some of a class', markup, unlike(/[<>]/), 'forbidden forms'],
    ['sorts a list', tags, (it) => Array.isArray(it) && isTags(it.toSorted()), 'order and repeats count'],
    ['takes a list for a set', tags, (it) => Array.isArray(it) && isTags([...new Set(it)]), 'order and repeats count'],
    ['converts a text', count, (it) => Number(it?.n) === 3, 'converts'],
    ['allows the minute 60', time, like(/^([01]\d|2[0-3]):\d\d$/), 'does not enforce [0-5]'],
    ["allows the hour 24 against a schema's pattern", hour, onText(like(/^[0-2]\d:[0-5]\d$/)), 'wider range'],
    ['skips a zero', total, (it) => it?.n === 0 || isNear(it), 'takes zero'],
    ['takes 1 for true', flag, (it) => [true, 1].includes(it?.ok), 'converts the value'],
    ["takes 1 for a schema's true", fixedFlag, (it) => [true, 1].includes(it), 'converts the value'],
    ["has a looser count than a schema's", code, onText(like(/^[A-Z]{3}-\d+-[A-Z]{2}$/)), 'other lengths'],
    ['knows a date by its shape', date, onText(like(/^\d{4}-\d\d-\d\d$/)), 'only the shape'],
    ['reads 100 items', sevens, (it) => Array.isArray(it) && allSeven(it.slice(0, 100)), 'first items'],
  ])('is found if it %s', async (_, [rule, artifact, correct], faulty, fault) => {
    expect(await auditOf(rule, artifact, correct)).toMatchObject({ result: 'pass', warnings: [] });
    const { clauses, findings } = await auditOf(rule, artifact, faulty);
    expect(clauses[0].status).toBe('partial');
    expect(findings.map((finding) => finding.fault)).toContainEqual(expect.stringContaining(fault));
  });

  test('is warned if it lacks an alternative', async () => {
    const report = await auditOf({ matches: '^(DE|FR|NL)$', case: 'exact' }, 'DE', like(/^(DE|FR)$/));
    expect(report).toMatchObject({ result: 'pass', warnings: [expect.stringContaining('alternatives')] });
  });

  test.each([
    ['null', { type: ['integer', 'null'] }, (it) => Number.isInteger(it)],
    ['the last value of an enum', { enum: [1, 2, 3] }, (it) => it === 1 || it === 2],
  ])('is warned if it rejects %s', async (_, schema, verifier) => {
    const report = await auditOf({ schema }, 1, verifier);
    expect(report).toMatchObject({ result: 'pass', warnings: [expect.stringContaining('the keyword allows')] });
  });
});

test('a pattern that forbids what it does not spell out is tested', async () => {
  const { clauses } = await auditOf({ matches: '^(?!.*\\d{3}-\\d{2}-\\d{4})' }, prose, () => true);
  expect(clauses[0].status).toBe('blind');
});

test('maxProperties is tested where names must match a pattern', async () => {
  const schema = { type: 'object', propertyNames: { pattern: '^x-' }, maxProperties: 3 };
  const { clauses } = await auditOf({ schema }, {}, () => true);
  expect(clauses.find(({ id }) => id === '#/maxProperties').status).toBe('blind');
});

test.each([
  ['chars', 9, (text) => text.length],
  ['words', 2, (text) => text.trim().split(/\s+/).length],
])('a verifier that also wants a greeting is not off by one at a minimum of %s', async (unit, min, count) => {
  const report = await auditOf(
    { [unit]: { min } },
    'Hello all OK',
    (text) => count(text) >= min && /^Hello all\b/.test(text),
  );
  expect(report.findings).toEqual([]);
});

test('a verifier that reports a violation and passes is told so', async () => {
  const verifier = (text) => ({ verdict: 'pass', violations: sku[2](text) ? [] : [{ clause: 'rule' }] });
  const { findings } = await auditOf(sku[0], sku[1], verifier);
  expect(findings.map(({ fault }) => fault)).toEqual([expect.stringContaining('passes all the same')]);
});

test('a verifier that keeps an earlier failure is not blamed for the order of keys', async () => {
  let failed = false;
  const verifier = (it) => {
    failed ||= it?.n !== 3;
    return !failed;
  };
  const { findings } = await auditOf(count[0], { n: 3, unit: 'kg' }, verifier);
  expect(new Set(findings.map(({ fault }) => fault))).toEqual(new Set([expect.stringContaining('when asked again')]));
});
