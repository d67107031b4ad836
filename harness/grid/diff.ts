import { diffLedgers } from '../../ledger/diff.js';
import { readLedger } from '../../ledger/read.js';
import { printable } from '../base/printable.js';
import type { Compared } from '../evidence/types.js';
import { renderDiff } from '../report/ledger/diff.js';
import { headline } from '../report/ledger/sentences.js';

export async function diffGrids(a: string, b: string): Promise<Compared> {
  const [before, after] = [readLedger(a), readLedger(b)];
  const changes = diffLedgers(before, after);
  const sides = [`A is ${headline(before)}`, `B is ${headline(after)}`].map(printable).join('\n');
  return { result: changes.result, data: changes, render: (paint) => `${sides}\n\n${renderDiff(changes, paint)}` };
}
