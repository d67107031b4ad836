import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../../../test/cli.js';
import { audit } from '../../audit/audit.js';
import { specOfCases } from './cases.js';

const read = async (content, options) =>
  (await specOfCases(join(scratch({ 'cases.csv': content }), 'cases.csv'), options)).data;
const clean = 'artifact,expect,clause,sum\n4,pass,,4\n4,fail,adds-up,5\nfour,fail,,4\n';

it('makes examples of the rows that pass, and clauses of the rest', async () => {
  expect(await read(clean)).toMatchObject({
    artifact: 'text',
    examples: [{ artifact: '4', context: { sum: '4' } }],
    clauses: [
      { id: 'adds-up', violations: [{ artifact: '4', context: { sum: '5' } }] },
      { id: 'cases', violations: [{ artifact: 'four' }] },
    ],
  });
});

it.each([
  [
    'a spreadsheet',
    Buffer.from(
      '\ufeffSums;;;\r\n\r\nArtifact;EXPECT;Clause;sum\r\n4;TRUE;;4\r\n;;;\r\n4; Fail. ;adds-up;5\r\nfour;0;;4',
      'utf16le',
    ),
  ],
  [
    'JSON Lines',
    '{"artifact":"4","expect":true,"context":{"sum":"4"}}\n{"artifact":"4","expect":"fail","clause":"adds-up","sum":"5"}\n{"artifact":"four","expect":false,"clause":null,"sum":"4"}',
  ],
  [
    "the user's own names",
    'Answer,Is Wrong,Rule,sum\n4,no,,4\n4,yes,adds-up,5\nfour,yes,,4',
    { columns: { artifact: 'answer', expect: 'is wrong', clause: 'rule' }, labels: { pass: ['no'], fail: ['yes'] } },
  ],
])('reads %s as it reads the clean file', async (_, content, options) => {
  expect(await read(content, options)).toEqual(await read(clean));
});

it('gives a capitalised column to the verifier in lower case too', async () => {
  expect((await read('Artifact,Expect,Sum,orderId\n4,pass,4,7')).examples[0].context).toEqual({
    Sum: '4',
    sum: '4',
    orderId: '7',
  });
});

it.each([
  ['{"artifact":"a","expect":true}\n{"artifact":null,"expect":false}', /cases\.csv:2: The artifact is null/],
  [`${clean}5,maybe,,5`, /cases\.csv:5: "maybe" is not a label.*--labels/],
  [`${clean}4,fail,,4`, /cases\.csv:5: .*cases\.csv:2 has the same artifact and context/],
  ['artifact,expect\nx,fail', /no row that should pass/],
  ['reply,expect\nx,pass', /cases\.csv:1: There is no column "artifact".*--columns/],
])('refuses %j', async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});

it.each([
  ['cases', 'artifact,expect,token\nyes,pass,SECRET1\nyes,fail,SECRET2\n', { command: 'grep -q yes' }],
  ['cases', 'artifact,expect,token\n5,5,SECRET1\n2,2,SECRET2\n', { command: 'cat', verdict: 'value' }],
  ['pairs', 'prompt,chosen,rejected,token\nWhy?,So.,No.,SECRET\n', { verifier: (_, a) => (a === 'So.' ? 'a' : 'b') }],
])('keeps a column of %s that the verifier never gets out of the evidence', async (source, table, verifier) => {
  const folder = scratch({ 'rows.csv': table });
  const out = join(folder, 'out');
  const report = await audit({ [source]: join(folder, 'rows.csv'), ...verifier, skipChange: ['all'], out });
  const kept = readFileSync(join(out, 'evidence.jsonl'), 'utf8') + JSON.stringify(report);
  expect([kept.includes('(withheld 1)'), kept.includes('SECRET')]).toEqual([true, false]);
});
