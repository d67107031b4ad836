import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { scratch } from '../../test/cli.js';
import { deriveLedger } from '../derive.js';
import { record } from '../testing/evidence.js';
import { checkQuoted, quotedTables } from './tables.js';

let evidence;
let ledger;
beforeAll(async () => {
  evidence = await record('--cells', 'stub_named,stub_control', '--frameworks', 'openai', '--seeds', '2');
  ledger = await deriveLedger(evidence);
});

function check(rows, only) {
  const text = `<!-- ledger: ${evidence} -->\n| cell | FRAMEWORK | shipped Wrong |\n| - | - | - |\n${rows.join('\n')}`;
  const [quoted] = quotedTables(join(scratch({ 'page.md': text }), 'page.md'));
  return checkQuoted(quoted, ledger, only);
}

it('knows a row by its cell and framework, either of which may be all of them', () => {
  const rows = ['| stub_named | openai | 2/2 |', '| stub_control | all | 0/2 |', '| all | openai | 2/4 |'];
  expect(check([...rows, '| all | all | 2/4 |'])).toEqual({ figures: 4, findings: [] });
});

it('takes no other framework for one that did not run', () => {
  expect(check(['| stub_named | opnai | 2/2 |']).findings).toEqual([
    { cell: 'stub_named', message: expect.stringContaining('Did you mean "openai"?') },
  ]);
});

it("passes over other cells' rows when one is asked for, even if none is left", () => {
  const rows = ['| stub_named | all | 9/9 |'];
  expect(check(rows, 'stub_named').findings).toHaveLength(1);
  expect(check(rows, 'stub_control')).toEqual({ figures: 0, findings: [] });
});

it('refuses a table with no rows, and says where', () => {
  expect(() => check([])).toThrow('page.md:1: No table follows this marker');
});
