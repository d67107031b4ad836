import type { GridResult } from '../grid/conclude.js';
import { renderTerminal } from '../report/grid/reporter.js';
import { exitOfResult } from './exit.js';
import { note, print, printJson, useColour } from './output.js';

/** Prints a grid's ledger and sets the exit code by it. */
export function showGrid({ dir, ledger, report }: GridResult, json: boolean | undefined): void {
  if (json) printJson({ ...ledger, report });
  else print(renderTerminal(ledger, { colour: useColour(), report }));
  note(`Evidence: ${dir}`);
  process.exitCode = exitOfResult[report.result];
}
