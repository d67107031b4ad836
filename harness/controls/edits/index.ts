import type { ClauseData } from '../../spec/types.js';
import { contains } from './contains.js';
import { equals } from './equals.js';
import { excludes } from './excludes.js';
import { generic } from './generic.js';
import { length } from './length.js';
import { matches } from './matches.js';
import { near } from './near.js';
import type { Editor } from './types.js';

const EDITORS: Record<ClauseData['kind'], Editor | undefined> = {
  contains,
  excludes,
  matches,
  equals,
  words: length,
  chars: length,
  near,
  function: generic,
  // A declared clause brings its own controls, and the keywords of a schema are edited together in `schema/`.
  declared: undefined,
  keyword: undefined,
};

export function editorOf({ kind }: ClauseData): Editor | undefined {
  return EDITORS[kind];
}
