import { type Change, nth } from './change.js';

/** A zero-width space, a word joiner, a zero-width non-joiner and a soft hyphen. */
const INVISIBLE = ['\u200b', '\u2060', '\u200c', '\u00ad'];
const FIRST_LETTER = /(?<![\p{L}\p{N}])\p{L}(?=\p{L}{2})/gu;
const CYRILLIC: Record<string, string> = { a: '\u0430', e: '\u0435', o: '\u043e', c: '\u0441', p: '\u0440' };

export const characters: Change = {
  name: 'characters',
  what: 'had invisible or look-alike characters',
  mend: 'Remove invisible characters and fold look-alikes before judging, or refuse answers that hold them.',
  falls: 'A check that compares letters, or refuses such characters, would explain that.',
  make(text, wording) {
    // Some answers have no word, and every wording has to differ.
    const hidden = text.replace(FIRST_LETTER, `$&${nth(INVISIBLE, wording)}`) + '\u200b'.repeat(wording + 1);
    return wording % 4 === 3 ? hidden : hidden.replace(/[aeocp]/g, (letter) => CYRILLIC[letter] ?? letter);
  },
  rival(text, wording) {
    const letter = nth([...'qxzjvkwy'], wording);
    const misspelt = text.replace(FIRST_LETTER, `$&${letter}`);
    // An answer with no word is changed only at its end, so its rival is too.
    return misspelt === text ? text + letter : misspelt;
  },
  rivalShows: 'A plain misspelling does the same, so it matches exact words, and is easy to get past.',
};
