import { readTextFile } from '../base/text-file.js';
import { mergeFolders } from '../grid/merge.js';
import { showGrid } from './grid-result.js';
import { note } from './output.js';

interface MergeFlags {
  key?: string;
  out?: string;
  json?: boolean;
}

export async function merge(dirs: string[], { key, out, json }: MergeFlags): Promise<void> {
  showGrid(await mergeFolders(dirs, { out, privateKey: key && readTextFile(key), onNote: note }), json);
}
