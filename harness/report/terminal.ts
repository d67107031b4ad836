import colours from 'picocolors';
import stringWidth from 'string-width';

export const WIDTH = 100;
const GAP = 2;

function widthOf(text: string): number {
  return Math.max(...text.split('\n').map((line) => stringWidth(line)));
}

/** Fills a line with spaces up to a width on the screen, where a colour takes no room and a wide character twice as much. */
function padded(line: string, width: number): string {
  return line + ' '.repeat(Math.max(0, width - stringWidth(line)));
}

/** Breaks at spaces only, so that a name is never split. */
export function wrap(text: string, width = WIDTH, indent = ''): string {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const last = lines.at(-1);
    if (last !== undefined && widthOf(last) + 1 + widthOf(word) <= width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(last === undefined ? word : indent + word);
  }
  return lines.join('\n');
}

/**
 * A table with a rule under its head. The first column names the rows; a name too long for the room that the other
 * columns leave gets a line to itself. Texts must be printable already, and may hold line breaks and colour.
 */
export function layOut(header: readonly string[], rows: readonly string[][]): string {
  const widths = header.map((title, index) =>
    Math.max(widthOf(title), ...rows.map((row) => widthOf(row[index] ?? ''))),
  );
  const room = WIDTH - widths.slice(1).reduce((sum, width) => sum + width + GAP, 0);
  const fitting = rows.map(([name = '']) => widthOf(name)).filter((width) => width <= room);
  const nameWidth = Math.max(widthOf(header[0] ?? ''), ...fitting);
  widths[0] = nameWidth;

  const draw = (row: readonly string[]): string => {
    const cells = widths.map((_, index) => (row[index] ?? '').split('\n'));
    const lineAt = (at: number): string =>
      widths.map((width, index) => padded(cells[index]?.[at] ?? '', width + GAP)).join('');
    return Array.from({ length: Math.max(...cells.map(({ length }) => length)) }, (_, at) => lineAt(at).trimEnd()).join(
      '\n',
    );
  };
  const lines = rows.map(([name = '', ...rest]) =>
    widthOf(name) > nameWidth ? `${name}\n${draw(['', ...rest])}` : draw([name, ...rest]),
  );
  return [draw(header), draw(widths.map((width) => '─'.repeat(width))), ...lines].join('\n');
}

export type Paint = (style: 'bold' | 'red' | 'green' | 'yellow', text: string) => string;

export function painter(colour: boolean): Paint {
  const styles = colours.createColors(colour);
  return (style, text) => styles[style](text);
}

export const MARKS = {
  pass: ['green', '✓'],
  fail: ['red', '✗'],
  inconclusive: ['yellow', '?'],
} as const;
