import { parse } from 'csv-parse/sync';
import { expect, it } from 'vitest';
import { csvText } from './csv.js';

it('writes cells that a CSV reader gives back unchanged', () => {
  const row = ['plain', 'a,b', 'a;b', 'say "hi"', 'two\nlines', ' padded ', 'Zürich', 'a=b'];
  expect(parse(csvText([row, row]))).toEqual([row, row]);
});

it('leaves numbers bare, negative ones too, and null empty', () => {
  expect(csvText([[-1.5, null, 0]])).toBe('-1.5,,0\r\n');
});

it.each(['=1+1', '+1', '-1+1', '@SUM(A1)', '\t1', '\r1', ' =1+1', '＝1+1'])('keeps %j as text', (cell) => {
  expect(parse(csvText([[cell]]))).toEqual([[`'${cell}`]]);
});
