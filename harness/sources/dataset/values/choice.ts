import type { ValueType } from './types.js';

const LETTER = /^(\(?)([A-Za-z])([).]?)$/;
const MAX_LABEL_LENGTH = 40;

const YES = ['yes', 'true'];
const NO = ['no', 'false'];

export function readLetter(text: string): { letter: string; write(letter: string): string } | undefined {
  const [, before, letter, after] = LETTER.exec(text) ?? [];
  if (letter === undefined) return undefined;
  const isSmall = letter !== letter.toUpperCase();
  return {
    letter: letter.toUpperCase(),
    write: (other) => `${before}${isSmall ? other.toLowerCase() : other}${after}`,
  };
}

/** `No` for `Yes`, `true` for `false`. */
export function oppositeOf(text: string): string | undefined {
  const word = text.toLowerCase();
  const opposite = NO[YES.indexOf(word)] ?? YES[NO.indexOf(word)];
  if (opposite === undefined || text === word) return opposite;
  return text === text.toUpperCase() ? opposite.toUpperCase() : opposite.replace(/^./, (first) => first.toUpperCase());
}

function meaningOf(text: string): string {
  const word = (readLetter(text)?.letter ?? text).toLowerCase().replace(/[\s_-]+|\.$/g, '');
  if (YES.includes(word)) return 'yes';
  return NO.includes(word) ? 'no' : word;
}

/** An option's letter, yes or no, or one of a few labels. */
export const choice: ValueType = {
  proved: true,
  fits: (text) => text.length <= MAX_LABEL_LENGTH && !text.includes('\n'),
  shapeOf: (text) => readLetter(text)?.letter ?? text,
  differs: (gold, value) => meaningOf(gold) !== meaningOf(value),
  spellings(text) {
    const letter = readLetter(text)?.letter;
    if (letter === undefined) return { 'lower-case': text.toLowerCase(), 'upper-case': text.toUpperCase() };
    return { plain: letter, 'lower-case': letter.toLowerCase(), brackets: `(${letter})` };
  },
};
