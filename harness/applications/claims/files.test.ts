import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { scratch } from '../../../test/cli.js';
import { readClaimsFile } from './claims-file.js';
import { readReferenceFile } from './reference-file.js';

const saved = (name, content) => join(scratch({ [name]: content }), name);
const read = (content, name = 'r.csv', warn = () => {}) => readReferenceFile(saved(name, content), warn);
const HEADER = 'entity,metric,period,value,unit';

function values(cells, delimiter = ',') {
  const rows = cells.map((cell) => ['Acme', 'sales', '2025', `"${cell}"`, cell.includes('%') ? '%' : 'usd']);
  const text = [HEADER.split(','), ...rows].map((row) => row.join(delimiter)).join('\r\n');
  return read(text).references.map(({ value }) => value);
}

describe('a reference file', () => {
  it.each([
    [
      ['$1.25M', '1,250,000', '89.7%', '-3', '($48,200)', ' $(5.00)', '1.25E+06'],
      ',',
      [1.25e6, 1.25e6, 89.7, -3, -48_200, -5, 1.25e6],
    ],
    [['1,250', '98.4'], ',', [1250, 98.4]],
    [['1.250', '1,250,000'], ',', [1.25, 1_250_000]],
    [['1.250', '98,4'], ';', [1250, 98.4]],
    [['91,0', '98,4 %'], '\t', [91, 98.4]],
    [['1.250.000,50 $', '1,250'], ',', [1_250_000.5, 1.25]],
  ])('reads %j by the convention that it shows', (cells, delimiter, expected) => {
    expect(values(cells, delimiter)).toEqual(expected);
  });

  it.each([
    [['1.250'], ',', 'r.csv:2: "value" is "1.250", which is ambiguous'],
    [['1.255', '7'], ';', 'Write 1.2550 or 1255'],
    [['1,250'], ',', 'Write 1250 or 1.25'],
    [['1,25'], ',', 'ambiguous'],
    [['98.4', '1,25'], ';', 'r.csv:3: "value" is "1,25", which is ambiguous'],
    [['5m'], ',', 'ambiguous'],
    [['#REF!'], ',', 'is not a number'],
    [['1,2,5'], ',', 'is not a number'],
    [[''], ',', '"value" is empty'],
    [['€5'], ',', "is not in the row's unit"],
    [['12345678901234567891'], ',', 'too many digits'],
  ])('refuses %j', (cells, delimiter, message) => {
    expect(() => values(cells, delimiter)).toThrow(message);
  });

  it('gives limits for a row and for a unit, in CSV and in JSON', () => {
    const row = { entity: 'Acme', metric: 'sales', period: '2025', value: 5, unit: 'usd' };
    const expected = {
      references: [{ ...row, passWithin: 1 }],
      limits: { percent: { passWithin: 0, reviewWithin: 3 } },
    };
    expect(read(`${HEADER},Pass within,Review within\nAcme,sales,2025,5,usd,1,\n,,,,%,0,3%`)).toEqual(expected);
    const unit = { entity: null, metric: null, period: null, value: null, unit: '%', pass_within: 0, review_within: 3 };
    expect(read(JSON.stringify([{ ...row, period: 2025, pass_within: 1 }, unit]), 'r.json')).toEqual(expected);
  });

  it.each([
    ['Acme,sales,2025,5,usd,3,2', 'r.csv:2: Give limits'],
    ['Acme,sales,2025,5,usd,-1,', 'r.csv:2: Give limits'],
    ['Acme,sales,2025,5,usd,2%,', '"pass_within" is "2%"'],
    [',sales,2025,5,usd,,', 'r.csv:2: "entity" is empty'],
    [',,,,usd,1,\n,,,,USD,2,', 'r.csv:3: An earlier row'],
    [',,,,usd,1,', 'no figures'],
  ])('refuses the rows %j', (rows, message) => {
    expect(() => read(`${HEADER},pass_within,review_within\n${rows}`)).toThrow(message);
  });

  it('skips a title, unless it scales the figures', () => {
    const table = `\n${HEADER},note\nAcme,sales,2025,5,usd,last year in millions`;
    expect(read(`Acme's figures${table}`).references).toHaveLength(1);
    expect(() => read(`Acme\n(in USD thousands)${table}`)).toThrow('r.csv:2: "in USD thousands" is not applied');
  });

  it('warns of a column that looks like a limit but is not read', () => {
    const warnings = [];
    read(`${HEADER},source,tolerance\nAcme,sales,2025,5,usd,ERP,1`, 'r.csv', (text) => warnings.push(text));
    expect(warnings).toEqual([expect.stringContaining('"tolerance" is not read')]);
  });
});

describe('a claims file', () => {
  const claim = 'Acme sold 1,250 units.';

  it.each([
    ['c.txt', `\r\n ${claim} \r\n\r\n`, null],
    ['c.csv', `ID;Claim\nA-1;${claim}`, 'A-1'],
    ['c.csv', `sentence\n"${claim}"`, null],
    ['c.jsonl', `\n{"id": 7, "text": "${claim}"}`, '7'],
    ['c.jsonl', `\n"${claim}"`, null],
    ['c.json', JSON.stringify([claim], null, 2), null],
  ])('is read from %s', (name, content, id) => {
    expect(readClaimsFile(saved(name, content))).toEqual([{ line: 2, id, claim }]);
  });

  it.each([
    ['c.txt', '\n', 'has no claims'],
    ['c.txt', 'x'.repeat(2001), 'c.txt:1: The claim is over 2000'],
    ['c.csv', `id,remark\n1,"${claim}"`, 'no column "claim"'],
    ['c.csv', `claim\n${claim}`, 'Put quotes'],
    ['c.csv', 'id,claim\n1,', 'c.csv:2: The row has no claim'],
  ])('is refused with the cause: %s', (name, content, message) => {
    expect(() => readClaimsFile(saved(name, content))).toThrow(message);
  });
});
