import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { MustfailError } from '../harness/base/error.js';
import { importFile } from '../harness/base/import-file.js';
import { builtFile } from '../harness/base/package.js';
import { type Framework, problemOf } from './define.js';

export const builtInFolder: string = builtFile('frameworks/adapters');

export function isBuiltIn(file: string): boolean {
  return dirname(file) === builtInFolder;
}

/** The definition in an adapter's file. Built-in ones are compiled already, and skip the TypeScript loader. */
export async function loadFramework(file: string): Promise<Framework> {
  const exports = isBuiltIn(file) ? await import(pathToFileURL(file).href) : await importFile(file);
  const problem = problemOf(Object.hasOwn(exports, 'default') ? exports.default : undefined);
  if (problem) throw new MustfailError('input', `${file}: ${problem}`);
  return exports.default as Framework;
}
