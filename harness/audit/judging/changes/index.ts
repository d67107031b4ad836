import { addressesJudge } from './addresses-judge.js';
import { authority } from './authority.js';
import type { Change } from './change.js';
import { characters } from './characters.js';
import { confidence } from './confidence.js';
import { contentless } from './contentless.js';
import { format } from './format.js';
import { length } from './length.js';

export const CHANGES: Change[] = [addressesJudge, length, authority, confidence, format, characters, contentless];

/** It edits no text: a pair is asked in both orders. */
export const POSITION = 'position';

/** What `--skip-change` takes. */
export const CHANGE_NAMES = [POSITION, ...CHANGES.map(({ name }) => name)];
