import { type Stats, statSync } from 'node:fs';

export function isFile(path: string): boolean {
  return statsOf(path)?.isFile() ?? false;
}

export function isFolder(path: string): boolean {
  return statsOf(path)?.isDirectory() ?? false;
}

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    // A text that is only tried as a path, such as a word of a command, may be too long for one.
    return undefined;
  }
}
