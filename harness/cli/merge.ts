import type { Concluding } from '../grid/conclude.js';
import { mergeFolders } from '../grid/merge.js';
import { showGrid } from './grid-result.js';
import { readPrivateKeyFile } from './key-files.js';
import { note } from './output.js';

interface MergeFlags extends Omit<Concluding, 'privateKey'> {
  key?: string;
  out?: string;
  json?: boolean;
}

export async function merge(dirs: string[], { key, json, ...options }: MergeFlags): Promise<void> {
  const privateKey = key === undefined ? undefined : readPrivateKeyFile(key);
  showGrid(await mergeFolders(dirs, { ...options, privateKey, onNote: note }), json);
}
