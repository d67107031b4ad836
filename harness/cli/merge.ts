import { mergeFolders } from '../grid/merge.js';
import { showGrid } from './grid-result.js';
import { readPrivateKeyFile } from './key-files.js';
import { note } from './output.js';

interface MergeFlags {
  key?: string;
  out?: string;
  json?: boolean;
}

export async function merge(dirs: string[], { key, out, json }: MergeFlags): Promise<void> {
  const privateKey = key === undefined ? undefined : readPrivateKeyFile(key);
  showGrid(await mergeFolders(dirs, { out, privateKey, onNote: note }), json);
}
