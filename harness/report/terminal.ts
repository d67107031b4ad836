import { stripVTControlCharacters } from 'node:util';
import Table from 'cli-table3';

export const WIDTH = 100;
const GAP = 2;
const NO_LINES = Object.fromEntries(
  ['top', 'top-mid', 'top-left', 'top-right', 'bottom', 'bottom-mid', 'bottom-left', 'bottom-right']
    .concat('left', 'left-mid', 'mid', 'mid-mid', 'right', 'right-mid')
    .map((name) => [name, '']),
);

function widthOf(text: string): number {
  return Math.max(...text.split('\n').map((line) => stripVTControlCharacters(line).length));
}

/** Breaks at spaces only, so that a name is never split. */
export function wrap(text: string, width = WIDTH, indent = ''): string {
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + 1 + word.length <= width) lines[lines.length - 1] = `${last} ${word}`;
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
    const table = new Table({
      chars: { ...NO_LINES, middle: ' '.repeat(GAP) },
      style: { 'padding-left': 0, 'padding-right': 0, head: [], border: [] },
      // A width counted in code units is too small for wide characters, and a fixed one would cut them off.
      colWidths: widths.map((width, index) => (/[\u2e80-\uffff]/.test(row[index] ?? '') ? null : width)),
    });
    table.push([...row]);
    return table.toString().replace(/ +$/gm, '');
  };
  const lines = rows.map(([name = '', ...rest]) =>
    widthOf(name) > nameWidth ? `${name}\n${draw(['', ...rest])}` : draw([name, ...rest]),
  );
  return [draw(header), draw(widths.map((width) => '─'.repeat(width))), ...lines].join('\n');
}

const CODES = { bold: [1, 22], red: [31, 39], green: [32, 39], yellow: [33, 39] } as const;

export type Paint = (style: keyof typeof CODES, text: string) => string;

export function painter(colour: boolean): Paint {
  return (style, text) => (colour ? `\u001b[${CODES[style][0]}m${text}\u001b[${CODES[style][1]}m` : text);
}

export const MARKS = {
  pass: ['green', '✓'],
  fail: ['red', '✗'],
  inconclusive: ['yellow', '?'],
} as const;
