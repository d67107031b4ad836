import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { scratch } from '../../test/cli.js';
import { exactCellsOf, jsonRowReader } from './table/json-rows.js';
import { streamTable } from './table-stream.js';

async function rowsIn(source, columns = ['answer']) {
  const rows = [];
  for await (const batch of streamTable(source, { columns })) for (const row of batch) rows.push(row);
  return rows;
}
const read = (name, content, columns) => rowsIn(join(scratch({ [name]: content }), name), columns);
const sample = (name) => readFileSync(join(import.meta.dirname, 'testing', name));
const answersOf = (rows) => rows.map(({ cells }) => cells.answer);

it('finds the same objects in lines, an array or a wrapped array, wherever the text is cut into pieces', () => {
  const text = fc.string({ unit: fc.constantFrom(...'{}[]"\\,\n a') });
  const rows = fc.array(fc.record({ answer: text, inner: fc.record({ list: fc.array(text, { maxLength: 2 }) }) }), {
    maxLength: 4,
  });
  const forms = fc.constantFrom(
    (all) => all.map((row) => JSON.stringify(row)).join('\n'),
    (all) => JSON.stringify(all, null, 1),
    (all) => JSON.stringify(all.length > 0 ? { tags: [{ a: 1 }], examples: all, after: [2] } : []),
  );
  const holds = (all, form, size) => {
    const reader = jsonRowReader('f', { columns: ['answer'] });
    const found = (form(all).match(new RegExp(`.{1,${size}}`, 'gs')) ?? []).flatMap((piece) => reader(piece, false));
    expect([...found, ...reader('', true)].map(({ cells }) => cells)).toEqual(all);
  };
  fc.assert(fc.property(rows, forms, fc.integer({ min: 1, max: 9 }), holds), { seed: 1, numRuns: 200 });
});

it('reads a wrapped array that is longer than a row may be', async () => {
  const row = JSON.stringify({ answer: 'x'.repeat(1 << 20) });
  expect(await read('a.json', `{"name": "set", "rows": [${Array(34).fill(row)}], "version": 1}`)).toHaveLength(34);
});

it.each([
  ['a.jsonl.gz', '{"answer": 1}\n{"answer": "'],
  ['a.csv.gz', 'answer\n'],
])('refuses a row of %s at the limit, without reading on', async (name, start) => {
  const endless = Buffer.concat([gzipSync(start), ...Array(2000).fill(gzipSync('x'.repeat(1 << 20)))]);
  await expect(read(name, endless)).rejects.toThrow(/:2: .* over the limit of 32 MB/);
});

it('takes a column in two spellings for one, unless a row has both', async () => {
  const lines = ['{"r": {"gold": 1}, "a": 1, "A": 2}', '{"x": NaN, "R": {"Gold": 2.0}, "A": 3}'];
  const [, { json }] = await read('a.jsonl', lines.join('\n'), ['r.gold']);
  expect(json).toBe('{"x": NaN, "r": {"gold": 2.0}, "A": 3}');
  expect(answersOf(await read('a.csv', 'q,answer\na,1\nAnswer,Q\n2,b'))).toEqual(['1', '2']);
});

it.each(['Answer\n\n', 'Answer,\n'])('does not take the title %j for the header', async (title) => {
  expect(await read('a.csv', `${title}question,answer\nOne?,1`)).toMatchObject([
    { cells: { question: 'One?', answer: '1' } },
  ]);
});

it('reads the shards of a folder or a glob in order, packed or not, and nothing that lies beside them', async () => {
  const folder = scratch({
    'train/part-10.csv.gz': gzipSync('Answer\n10'),
    'train/part-2.jsonl.gz': Buffer.concat([gzipSync('{"answer": "2a"}\n'), gzipSync('{"answer": "2b"}\n')]),
    'train/part-3.jsonl.zst': sample('rows.jsonl.zst'),
    'train/dataset_info.json': '{"features": {}}',
    '.cache/old.jsonl': '{"answer": "old"}',
    'README.md': '# Data',
  });
  expect(answersOf(await rowsIn(folder))).toEqual(['2a', '2b', '3a', '3b', '10']);
  expect(answersOf(await rowsIn(join(folder, '*/*.gz')))).toEqual(['2a', '2b', '10']);
  await expect(rowsIn(join(folder, '*.parquet'))).rejects.toThrow('matches no file');
  await expect(rowsIn(scratch())).rejects.toThrow('holds no JSON, CSV, Parquet or Arrow file');
});

it.each(['types.parquet', 'types.arrow', 'types.feather'])('reads every type of column in %s', async (name) => {
  const expected = [
    '{"whole":12345678901234567891,"price":-19.90,"fine":"0.12345678901234567891","scores":[1.0,2.5],"id":9007199254740993,' +
      '"turns":[{"cost":1.50}],"tags":{"a":2.0},"day":"2024-02-29","kind":"é","image":null}',
    '{"whole":null,"price":0.00,"fine":null,"scores":[],"id":2,"turns":null,"tags":null,"day":null,"kind":"é","image":null}',
  ];
  for (const bytes of [sample(name), gzipSync(sample(name))])
    expect((await read(name, bytes)).map(({ json }) => json)).toEqual(expected);
});

it.each([
  ['a.jsonl.gz', gzipSync('{"answer": 1}\n').subarray(0, -4)],
  ['a.jsonl.zst', sample('rows.jsonl.zst').subarray(0, -6)],
  ['a.arrow', sample('types.arrow').subarray(0, -40)],
  ['a.parquet', sample('types.parquet').subarray(0, -40)],
])('refuses %s when it is cut short', (name, bytes) =>
  expect(read(name, bytes)).rejects.toThrow(/Cannot read .* cut short/),
);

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
  ['a.json', '{"train": [{"answer": 1}],\n"test": [{"answer": 2}]}', /a.json:2: This is a second list of rows/],
  ['a.json', '{"rows": [{"answer": 1}], "n', /This is not valid JSON/],
  ['a.parquet', 'version https://git-lfs.github.com/spec/v1\n', /Git LFS pointer/],
])('names the cause for %s holding %j', (name, content, message) =>
  expect(read(name, content)).rejects.toThrow(message),
);

it("reads Parquet's nested columns, long integers and floats, from several row groups", async () => {
  const rows = await read('rows.parquet', sample('rows.parquet'));
  expect(rows.map(({ json }) => json)).toEqual([
    '{"prompt":[{"role":"user","content":"Größe?"}],"reward":{"gold":18.0},"id":9007199254740993,"image":null}',
    '{"prompt":[],"reward":{"gold":2.5},"id":2,"image":null}',
  ]);
});
