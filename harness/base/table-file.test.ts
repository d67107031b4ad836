import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratch } from '../../test/cli.js';
import { readTable } from './table-file.js';

const read = (content, name = 't.csv') =>
  readTable(join(scratch({ [name]: content }), name), { columns: ['name', 'unit_price'] });
const cells = [
  { name: 'tea, "green"', unit_price: '3' },
  { name: 'two\nlines', unit_price: '4' },
];
const csv = (d, header = `name${d}unit_price`) => `${header}\n"tea, ""green"""${d}3\n"two\nlines"${d}4\n`;

describe('readTable', () => {
  it.each([
    ['commas', csv(','), ',', [2, 3]],
    ['semicolons', csv(';'), ';', [2, 3]],
    ['tabs in UTF-16', Buffer.from(`\ufeff${csv('\t')}`, 'utf16le'), '\t', [2, 3]],
    ['CRLF', csv(',').replaceAll('\n', '\r\n'), ',', [2, 3]],
    ['a sep= line', `sep=^\n${csv('^')}`, '^', [3, 4]],
    ['title and blank rows', `Prices, "2024;\n;\n${csv(';').replace('3\n', '3\n\n;\n')};\n`, ';', [4, 7]],
    ['another spelling of the header', csv(',', 'NAME ,Unit Price,,'), ',', [2, 3]],
    ['spaces after commas', csv(', '), ',', [2, 3]],
    ['a Markdown fence', `\`\`\`csv\n${csv(',')}\`\`\`\n`, ',', [3, 4]],
    ['a repeated header', `${csv(',')}name,unit_price`, ',', [2, 3]],
    ['JSON Lines', cells.map((row) => JSON.stringify(row)).join('\n\n'), null, [1, 3]],
    ['indented objects in a row', cells.map((row) => JSON.stringify(row, null, 2)).join('\n'), null, [1, 5]],
    ['a JSON array', JSON.stringify(cells, null, 2), null, [2, 6]],
  ])('reads %s', (_, content, delimiter, lines) => {
    expect(read(content)).toEqual({ delimiter, rows: cells.map((row, index) => ({ line: lines[index], cells: row })) });
  });

  it('keeps quotes that are part of a text', () => {
    const names = read('name,unit_price\n24" wide,1\n"Hi" he said,2').rows.map(({ cells }) => cells.name);
    expect(names).toEqual(['24" wide', '"Hi" he said']);
  });

  it('keeps other columns under their own names, and the spaces of a cell', () => {
    expect(read('Name,unit_price, Note \n a ,1').rows[0].cells).toEqual({ name: ' a ', unit_price: '1', Note: '' });
  });

  it.each([
    ['', /t\.csv has no rows/],
    ['name,unit_price\n', /t\.csv has no rows/],
    ['Title\nname;cost\na;1', /t\.csv:2: There is no column "unit_price"\. Found: "name", "cost"/],
    ['name,unit_price,Name\na,1,b', /t\.csv:1: Two columns are named "name"/],
    ['name,unit_price\na,1\nb,1,5', /t\.csv:3: The row has 3 cells .* Put quotes/],
    ['name,unit_price\na,1\n"b,2\nc,3', /t\.csv:3: A quote in this row is not closed/],
    ['name,unit_price\n"Sorry,1\nb,2\n24" wide,3', /t\.csv:2: A quote in this row is not closed/],
    ['name,unit_price\na,low\n"Sorry,high\nb,low\n24",high', /t\.csv:3: A quote in this row is not closed/],
    ['name,unit_price,note\n"Sorry,24" wide,3', /t\.csv:2: A quote in this row is not closed/],
    ['name\tunit_price\n"Sorry\t1\nb\t2\n24"\t3', /t\.csv:2: A quote in this row is not closed/],
    ['{"name":"a","unit_price":1}\n{"name":', /t\.csv:2: This is not valid JSON/],
    ['{"name":"a","unit_price":1}\n3', /t\.csv:2: Each row must be an object/],
  ])('refuses %j', (content, message) => {
    expect(() => read(content)).toThrow(message);
  });
});
