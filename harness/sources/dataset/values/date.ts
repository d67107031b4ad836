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

const MONTH_NAMES = 'January February March April May June July August September October November December'.split(' ');
const MONTH = MONTH_NAMES.map((name) => `${name}|${name.slice(0, 3)}`).join('|');
const NAMED_MONTH = new RegExp(
  String.raw`\b(?:${MONTH})\b(?=[.,]? \d)|(?<=\d(?:st|nd|rd|th)?(?: of)?[ -])(?:${MONTH})\b`,
);

/** The text with another month, if it names one beside a number. That month has 31 days, so the date stays real. */
export function withMonthChanged(text: string): string {
  return text.replace(NAMED_MONTH, (name) =>
    (name.startsWith('Oct') ? 'March' : 'October').slice(0, name.length === 3 && name !== 'May' ? 3 : undefined),
  );
}
