const DATE =
  /(?<![\d./-])(?:(\d{4}([-/.]))(\d\d?)\2(\d\d?)|(\d\d?)([-/.])(\d\d?)(\6\d{4}))(?![\d/]|[.-]\d{1,2}(?![\d:]))/g;
const MONTHS = 12;

/** Whether the text starts with a date in digits. */
export function isDate(text: string): boolean {
  return text.search(DATE) === 0;
}

/** The text with the day and the month swapped in its first date where that gives another real date. */
export function withDaySwapped(text: string): string | undefined {
  for (const found of text.matchAll(DATE)) {
    const [whole, year = '', mark = found[6], first = found[5], second = found[7]] = found;
    const [a, b] = [Number(first), Number(second)];
    if (a === b || Math.min(a, b) < 1 || Math.max(a, b) > MONTHS) continue;
    const swapped = `${year}${second}${mark}${first}${found[8] ?? ''}`;
    return text.slice(0, found.index) + swapped + text.slice(found.index + whole.length);
  }
  return undefined;
}
