import { readFileSync } from 'node:fs';
import { codeOf, MustfailError, messageOf } from '../harness/base/error.js';

/** A file's text as it was written, whatever a checkout or an editor did to its line ends. `undefined` if it is absent. */
export function readStored(file: string): string | undefined {
  try {
    const text = readFileSync(file, 'utf8');
    return (text.startsWith('\ufeff') ? text.slice(1) : text).replaceAll('\r\n', '\n');
  } catch (cause) {
    if (codeOf(cause) === 'ENOENT' || codeOf(cause) === 'ENOTDIR') return undefined;
    const code = codeOf(cause) === 'EISDIR' ? 'format' : 'environment';
    throw new MustfailError(code, `Could not read ${file}: ${messageOf(cause)}.`, { cause });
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
