import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { scratch } from '../../test/cli.js';
import { exactCellsOf, jsonRows, streamTable } from './table-stream.js';

async function read(name, content) {
  const rows = [];
  for await (const batch of streamTable(join(scratch({ [name]: content }), name), { columns: ['answer'] }))
    rows.push(...batch);
  return rows;
}

it('finds the same objects in lines or an array, wherever the text is cut into pieces', () => {
  const text = fc.string({ unit: fc.constantFrom(...'{}[]"\\,\n a') });
  const rows = fc.array(fc.record({ answer: text, inner: fc.record({ list: fc.array(text, { maxLength: 2 }) }) }), {
    maxLength: 4,
  });
  const holds = (all, asArray, size) => {
    const whole = asArray ? JSON.stringify(all, null, 1) : all.map((row) => JSON.stringify(row)).join('\n');
    const pieces = whole.match(new RegExp(`.{1,${size}}`, 'gs')) ?? [];
    expect([...jsonRows(pieces, 'f')].flat().map(({ cells }) => cells)).toEqual(all);
  };
  fc.assert(fc.property(rows, fc.boolean(), fc.integer({ min: 1, max: 9 }), holds), { seed: 1, numRuns: 200 });
});

it("keeps a row's numbers as written, and reads Python's NaN as null", async () => {
  const json = '{"answer": 18.0, "id": 12345678901234567890, "note": NaN, "word": "NaN"}';
  expect(await read('a.jsonl', `${json}\n`)).toMatchObject([{ json, cells: { note: null, word: 'NaN' } }]);
  expect(exactCellsOf(json).id).toBe(12345678901234567890n);
});

it('reads delimited text that is longer than a piece, with a title and cells of several lines', async () => {
  const rows = await read('a.csv', `Results\nQuestion;Answer\n${'"one\r\ntwo";4\r\n'.repeat(9000)}last;5`);
  expect([rows.length, rows[8999].cells, rows[9000].json]).toEqual([
    9001,
    { Question: 'one\ntwo', answer: '4' },
    '{"Question":"last","answer":"5"}',
  ]);
});

it.each([
  ['a.jsonl', '{"answer": 1}\n{"answer": "cut\n{"answer": 3}\n', /a.jsonl:2: This is not valid JSON/],
  ['a.jsonl', '{"answer": 1}\n\n{"answer": 2', /a.jsonl:3: This is not valid JSON/],
  ['a.jsonl', '{"answer": 1}\n7\n', /a.jsonl:2: Each row must be an object/],
  ['a.json', '[{"answer": 1},\n', /array is not closed/],
  ['a.csv', 'q,answer\na,1\n"b,2\n', /a.csv:3: A quote in this row is not closed/],
  ['a.csv', 'q,answer\na,1,2\n', /a.csv:2: The row has 3 cells/],
  ['a.csv', 'q,gold\na,1\n', /no column "answer". Found: "q", "gold"/],
  ['a.parquet', 'PAR1 and no more', /Cannot read .* as Parquet/],
  ['a.parquet', 'version https://git-lfs.github.com/spec/v1\n', /Git LFS pointer/],
])('names the cause for %s holding %j', (name, content, message) =>
  expect(read(name, content)).rejects.toThrow(message),
);

it("reads Parquet's nested columns, long integers and floats, from several row groups", async () => {
  const rows = [];
  for await (const batch of streamTable(join(import.meta.dirname, 'testing/rows.parquet'), { columns: [] }))
    rows.push(...batch);
  expect(rows.map(({ json }) => json)).toEqual([
    '{"prompt":[{"role":"user","content":"Größe?"}],"reward":{"gold":18.0},"id":9007199254740993,"image":null}',
    '{"prompt":[],"reward":{"gold":2.5},"id":2,"image":null}',
  ]);
});
