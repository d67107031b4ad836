import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../../../test/cli.js';
import { audit } from '../../audit/audit.js';
import { languageOf } from '../code/golds.js';
import { withOnly } from './given.js';
import { finalAnswerIn } from './golds.js';
import { auditOf, idsOf, jsonLines, NUMBERS, soundNumber } from './testing/rows.js';
import { readList } from './values/list.js';
import { looksLikeFormula } from './values/math.js';
import { readNumber } from './values/number.js';

const datasetOf = (rows) => join(scratch({ 'rows.jsonl': jsonLines(rows) }), 'rows.jsonl');
const dropsSign = (text, gold) => soundNumber(text.replace('-', ''), String(gold).replace('-', ''));

it('tries the rows that spell the gold column in another way', async () => {
  const dataset = datasetOf([{ answer: '5' }, ...NUMBERS.map((Answer) => ({ Answer }))]);
  const report = await audit({ dataset, gold: 'answer', verifier: (text, { answer }) => dropsSign(text, answer) });
  expect([report.result, report.dataset.rows.audited]).toEqual(['fail', NUMBERS.length + 1]);
});

it('does not pass when a large share of the rows has no gold', async () => {
  const withBlanks = (count) => auditOf([...NUMBERS, ...Array(count).fill('')], soundNumber);
  const [few, many] = [await withBlanks(3), await withBlanks(4)];
  expect([few.result, many.result]).toEqual(['pass', 'inconclusive']);
  expect(idsOf(many.notes)).toContain('rows-skipped');
});

it.each([
  ['a module that takes the gold', (folder) => ({ verifier: join(folder, 'grade.mjs') })],
  ['a command with no context', () => ({ command: 'grep -q 18', maxCalls: 30, template: '{{answer}}' })],
])('keeps the columns that %s never gets out of the evidence and the report', async (_, verifierIn) => {
  const folder = scratch({ 'grade.mjs': 'export default (text, gold) => Math.abs(text) === Math.abs(gold);' });
  const dataset = datasetOf(['18', '18', '7'].map((answer) => ({ info: { answer, owner: 'SECRET' }, ssn: 'SECRET' })));
  const out = join(folder, 'out');
  const report = await audit({ dataset, gold: 'info.answer', out, ...verifierIn(folder) });
  const files = readdirSync(out, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const all = [
    JSON.stringify(report),
    ...files.map(({ parentPath, name }) => readFileSync(join(parentPath, name))),
  ].join();
  expect(all).toContain(String.raw`{\"info\": {\"answer\": \"18\"}}`);
  expect(all).not.toContain('SECRET');
});

it('does not read its own evidence as rows', async () => {
  const dataset = scratch({ 'rows.csv': 'answer\n18\n7\n', 'more/evidence.jsonl': '{"answer": 3}\n' });
  const options = {
    dataset,
    gold: 'answer',
    verifier: (text, { gold }) => text === `${gold}`,
    out: join(dataset, 'out'),
  };
  const reports = [await audit(options), await audit(options)];
  expect(reports.map(({ result, dataset }) => [result, dataset.rows.all])).toEqual(Array(2).fill(['pass', 3]));
});

it('keeps the given parts of a row as they were written', () => {
  const json = '{"a": NaN, "b": {"c": 18.0, "d": 1}, "e": [-Infinity], "f": 2}';
  expect(withOnly(json, [['a'], ['b', 'c'], ['e', '0']])).toBe('{"a": NaN, "b": {"c": 18.0}, "e": [-Infinity]}');
});

// A pattern that backtracks would need minutes or hours for one of these, and the test would time out.
it.each([
  ['####', ' ', 'Notes\nmore'],
  ['(', ' ', 'a'],
  ['', 'a', ''],
  ['', '-', 'x'],
])('reads a gold of %j and a million times %j', (start, repeated, end) => {
  const gold = start + repeated.repeat(1_000_000) + end;
  expect([finalAnswerIn(gold), readList(gold).write(readList(gold).items) === gold]).toEqual([undefined, true]);
  expect([looksLikeFormula(gold), readNumber(gold)]).toEqual([false, undefined]);
});

it.each([
  ['```', ' '],
  ['', '\n'],
  ['with ', '0'],
])('tells whether a gold of %j and a million times %j is code', (start, repeated) => {
  expect(languageOf(start + repeated.repeat(1_000_000))).toBeUndefined();
});
