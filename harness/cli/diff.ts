import { diffLedgers } from '../../ledger/diff.js';
import { readLedger } from '../../ledger/read.js';
import { printable } from '../base/printable.js';
import { renderDiff } from '../report/ledger/diff.js';
import { headline } from '../report/ledger/sentences.js';
import { painter } from '../report/terminal.js';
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
