import type { ClauseData } from '../../spec/types.js';
import { contains } from './contains.js';
import { equals } from './equals.js';
import { excludes } from './excludes.js';
import { generic } from './generic.js';
import { length } from './length.js';
import { matches } from './matches.js';
import { near } from './near.js';
import type { Editor } from './types.js';

const editors = { contains, excludes, matches, equals, words: length, chars: length, near, function: generic };

/** Declared clauses bring their own controls, and a schema's keywords are edited together, so these have no editor. */
export function editorOf({ kind }: ClauseData): Editor | undefined {
  return kind === 'declared' || kind === 'keyword' ? undefined : (editors[kind] as Editor);
}
