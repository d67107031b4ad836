import { resultOfLedger } from '../../ledger/result.js';
import type { GridResult } from '../grid/run-grid.js';
import { renderTerminal } from '../report/ledger/terminal.js';
import { exitOfResult } from './exit.js';
import { note, print, printJson, useColour } from './output.js';

/** Prints a grid's ledger and sets the exit code by it. */
export function showGrid({ dir, ledger }: GridResult, json: boolean | undefined, strict?: boolean): void {
  if (json) printJson(ledger);
  else print(renderTerminal(ledger, { colour: useColour() }));
  note(`Evidence: ${dir}`);
  process.exitCode = exitOfResult[resultOfLedger(ledger, { strict })];
}
