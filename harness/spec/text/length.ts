/** A word is a run of anything but white space, so `well-known` is one and a dash that stands alone is one. */
export function wordsOf(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

export function countWords(text: string): number {
  return wordsOf(text).length;
}

/** A character is a Unicode code point, as in JSON Schema and Python. */
export function countCharacters(text: string): number {
  return text.length - (text.match(/[\u{10000}-\u{10ffff}]/gu)?.length ?? 0);
}
