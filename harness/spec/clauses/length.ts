import { countCharacters } from '../text/characters.js';
import { countWords } from '../text/words.js';
import type { DataOf, Test } from './kind.js';

export function length({ kind, min = 0, max = Number.POSITIVE_INFINITY }: DataOf<'words' | 'chars'>): Test {
  return (part) => {
    if (typeof part !== 'string') return false;
    const count = kind === 'words' ? countWords(part) : countCharacters(part);
    return min <= count && count <= max;
  };
}
