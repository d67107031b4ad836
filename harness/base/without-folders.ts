import { dirname, resolve, sep } from 'node:path';

/** Makes the paths in a message relative, because evidence must read the same on any machine. */
export function withoutFolders(text: string, folders: readonly string[]): string {
  return folders
    .map((folder) => resolve(folder))
    .filter((folder) => dirname(folder) !== folder)
    .sort((a, b) => b.length - a.length)
    .reduce((rest, folder) => rest.replaceAll(`file://${folder}${sep}`, '').replaceAll(folder + sep, ''), text);
}
