import { readFileSync } from 'node:fs';
import { codeOf, MustfailError, messageOf } from '../harness/base/error.js';

/** A file's text as it was written, whatever a checkout or an editor did to its line ends. `undefined` if there is none. */
export function readStored(file: string): string | undefined {
  try {
    const text = readFileSync(file, 'utf8');
    return (text.startsWith('\ufeff') ? text.slice(1) : text).replaceAll('\r\n', '\n');
  } catch (cause) {
    if (['ENOENT', 'ENOTDIR', 'EISDIR'].includes(codeOf(cause) ?? '')) return undefined;
    throw new MustfailError('environment', `Could not read ${file}: ${messageOf(cause)}.`, { cause });
  }
}

export function parseStored(text: string, place: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new MustfailError('format', `${place} is not JSON: ${messageOf(cause)}.`, { cause });
  }
}

export function storedJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
