import { checkUsage } from '../base/usage.js';
import { datedFolder, kindNameOf } from '../evidence/folder.js';
import type { Concluding } from '../grid/conclude.js';
import { mergeFolders } from '../grid/merge.js';
import { exitOfResult } from './exit.js';
import { showGrid } from './grid-result.js';
import { readPrivateKeyFile } from './key-files.js';
import { note, print, printJson } from './output.js';

interface MergeFlags extends Omit<Concluding, 'privateKey'> {
  key?: string;
  out?: string;
  json?: boolean;
}

export async function merge(dirs: string[], { key, json, ...options }: MergeFlags): Promise<void> {
  if (kindNameOf(dirs[0] ?? '') === 'audit') return mergeAudits(dirs, { key, json, ...options });
  const privateKey = key === undefined ? undefined : readPrivateKeyFile(key);
  showGrid(await mergeFolders(dirs, { ...options, privateKey, onNote: note }), json);
}

async function mergeAudits(
  dirs: string[],
  { key, json, out = datedFolder('audit'), ...terms }: MergeFlags,
): Promise<void> {
  checkUsage(key === undefined, '--key signs the ledger of a grid, and these folders hold an audit.');
  const { mergeShards } = await import('../sources/task/merge.js');
  const { renderAudit } = await import('../report/audit/text.js');
  const report = await mergeShards(dirs, { ...terms, out });
  if (json) printJson(report);
  else print(renderAudit(report, undefined, { rest: '"mustfail report --warnings" shows all' }));
  note(`The evidence and the controls are in ${out}`);
  process.exitCode = exitOfResult[report.result];
}
