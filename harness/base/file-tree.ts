// An artifact that is a tree of files. Evidence names each file by its digest, and holds a content once.

import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';

/** Contents by path. `null` says that the file is not there. */
export type Files = ReadonlyMap<string, Buffer | null>;

/** The same as evidence has it: the SHA-256 of each content. */
export type Tree = Record<string, string | null>;

/** Texts by their digest. A content that is long or is not text is known by its digest alone. */
export type Texts = Record<string, string>;

const MAX_KEPT_BYTES = 256 * 1024;

/** With `texts`, the contents are added to it. */
export function treeOf(files: Files, texts?: Texts): Tree {
  const entries = [...files].map(([path, bytes]): [string, string | null] => {
    if (bytes === null) return [path, null];
    const digest = hash('sha256', bytes);
    const text = texts && bytes.length <= MAX_KEPT_BYTES ? textOf(bytes) : undefined;
    if (texts && text !== undefined) texts[digest] = text;
    return [path, digest];
  });
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** A text gives the same bytes again. */
export function textOf(bytes: Buffer | null | undefined): string | undefined {
  return bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : undefined;
}
