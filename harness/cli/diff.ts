import { diffLedgers } from '../../ledger/diff.js';
import { readLedger } from '../../ledger/read.js';
import { renderDiff } from '../../ledger/render/diff.js';
import { painter } from '../../ledger/render/paint.js';
import { headline } from '../../ledger/render/sentences.js';
import { printable } from '../base/printable.js';
import { exitOfResult } from './exit.js';
import { print, printJson, useColour } from './output.js';

export function diff(a: string, b: string, { json }: { json?: boolean }): void {
  const [before, after] = [readLedger(a), readLedger(b)];
  const changes = diffLedgers(before, after);
  const sides = [`A is ${headline(before)}`, `B is ${headline(after)}`].map(printable).join('\n');
  if (json) printJson(changes);
  else print(`${sides}\n\n${renderDiff(changes, painter(useColour()))}`);
  process.exitCode = exitOfResult[changes.result];
}
