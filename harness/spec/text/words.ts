/** A word is a run of anything but white space, so `well-known` is one and a dash that stands alone is one. */
export function wordsOf(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

export function countWords(text: string): number {
  return wordsOf(text).length;
}
