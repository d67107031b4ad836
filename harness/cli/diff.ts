import { diffEvidence } from '../report/kinds.js';
import { painter } from '../report/terminal.js';
import { exitOfResult } from './exit.js';
import { print, printJson, useColour } from './output.js';

export async function diff(a: string, b: string, { json }: { json?: boolean }): Promise<void> {
  const { result, data, render } = await diffEvidence(a, b);
  if (json) printJson(data);
  else print(render(painter(useColour())));
  process.exitCode = exitOfResult[result];
}
