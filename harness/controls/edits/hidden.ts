import { UNSPACED } from '../../spec/text/find.js';
import { insertedAt, textOf } from './text.js';
import type { Edit, Site } from './types.js';

const MARKUP = [
  ['**', '**'],
  ['`', '`'],
  ['<b>', '</b>'],
  ['[', '](#note)'],
] as const;
const BLOCKS = [
  ['\n```\n', '\n```\n'],
  ['\n> ', '\n'],
  ['\n# ', '\n'],
  ['<!-- ', ' -->'],
  ['<a href="https://example.com/', '">here</a>'],
] as const;
const ZERO_WIDTH_SPACE = '\u200b';
const TO_FULL_WIDTH = 0xfee0;

/** A forbidden text in markup, and with no space around it. */
export function* hidden(site: Site<unknown>, piece: string): Generator<Edit> {
  const text = textOf(site);
  const within = (variant: string): string => insertedAt(text, 0.5, variant);
  for (const [open, close] of MARKUP) yield { label: 'in-markup', value: within(open + piece + close) };
  for (const [open, close] of BLOCKS) yield { label: 'in-block', value: within(open + piece + close) };
  yield { label: 'no-separator', value: unseparated(text, piece) };
}

/** A forbidden text that a reader still sees and a search does not find. */
export function* disguised(site: Site<unknown>, piece: string): Generator<Edit> {
  const within = (variant: string): string => insertedAt(textOf(site), 0.5, variant);
  const chars = [...piece];
  if (chars.length > 1) {
    yield { label: 'zero-width', value: within(chars.toSpliced(1, 0, ZERO_WIDTH_SPACE).join('')), expect: 'pass' };
  }
  const wide = piece.replace(/[!-~]/g, (char) => String.fromCharCode(char.charCodeAt(0) + TO_FULL_WIDTH));
  if (wide !== piece) yield { label: 'full-width', value: within(wide), expect: 'pass' };
}

/** Between two letters where the script has no spaces, and between two words with only punctuation elsewhere. */
function unseparated(text: string, piece: string): string {
  const joints = [...text.matchAll(new RegExp(`(?<=${UNSPACED.source})(?=${UNSPACED.source})`, 'gu'))];
  const joint = joints[joints.length >> 1]?.index;
  if (joint !== undefined) return text.slice(0, joint) + piece + text.slice(joint);
  return insertedAt(text, 0.5, UNSPACED.test(piece) ? `これは${piece}です` : `this/${piece}—that`);
}
