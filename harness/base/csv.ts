/** What makes a spreadsheet take a cell for a formula. Some trim spaces first, and some fold full-width signs. */
const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;

/** Semicolons and tabs are quoted too, because a spreadsheet may split on them and so start a new cell. */
const NEEDS_QUOTES = /[",;\t\r\n]|^\s|\s$/;

/** CSV by RFC 4180 in which text stays text: a cell that would run as a formula gets a leading `'`. Numbers stay numbers. */
export function csvText(rows: (string | number | null)[][]): string {
  return rows.map((row) => `${row.map(cellText).join(',')}\r\n`).join('');
}

function cellText(cell: string | number | null): string {
  if (typeof cell !== 'string') return String(cell ?? '');
  const text = FORMULA.test(cell) ? `'${cell}` : cell;
  return NEEDS_QUOTES.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
