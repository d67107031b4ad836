import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { root, scratch } from '../../test/cli.js';
import { verifyAudit } from '../audit/derive.js';
import { deriveLedger, verifyLedger } from '../index.js';
import { diffGrids } from '../report/grid/diff.js';

/** Release 0.1 wrote this evidence for a spec in which it read `USD1,250` as 250. */
const misread = join(root, 'test/formats/misread');
const grid = join(misread, 'grid');
const withNote = { findings: [], notes: expect.arrayContaining([expect.stringContaining('misread a number')]) };

it('verifies evidence that was true to the old reading, and says that it was misread', async () => {
  expect(await verifyLedger(grid)).toMatchObject({ result: 'pass', ...withNote });
  expect(await verifyAudit(join(misread, 'audit'))).toMatchObject(withNote);
  expect((await diffGrids(grid, grid)).result).toBe('pass');
});

it('derives the corrected figures from it', async () => {
  expect((await deriveLedger(grid)).total.shippedWrong).toBe(1);
});

it('still notices an edit to it', async () => {
  const copy = scratch();
  cpSync(grid, copy, { recursive: true });
  const file = join(copy, 'ledger.json');
  writeFileSync(file, readFileSync(file, 'utf8').replace('"delivered": 1', '"delivered": 0'));
  expect((await verifyLedger(copy)).result).toBe('fail');
});
