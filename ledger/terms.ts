// On what terms a grid's findings were judged. They are no part of its figures, so they have a file of their own.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { digestText } from '../harness/base/digest.js';
import { checkStored } from '../harness/base/stored.js';
import { writeWhole } from '../harness/base/write-file.js';
import type { Terms } from '../harness/findings/judge.js';
import { parseStored, readStored, storedJson } from './folder.js';

const FILE = 'terms.json';

export function readTerms(dir: string): Terms {
  const file = join(dir, FILE);
  const text = readStored(file);
  return text === undefined ? {} : checkStored<Terms>('terms', parseStored(text, file), file);
}

/** What a signature says of them. The usual terms have no file, and no digest. */
export function digestOfTerms(dir: string): string | undefined {
  const text = readStored(join(dir, FILE));
  return text === undefined ? undefined : digestText(text);
}

export function writeTerms(dir: string, { strict = false, accepted = [] }: Terms): void {
  if (strict || accepted.length > 0) writeWhole(join(dir, FILE), storedJson({ format: 1, strict, accepted }));
  else rmSync(join(dir, FILE), { force: true });
}
