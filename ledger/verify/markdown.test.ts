import { describe, expect, it } from 'vitest';
import { plainText, readMarkdown } from './markdown.js';

const TABLE = '| a | b |\n|---|---|\n| 1 | 2 |';
const CELLS = [
  ['a', 'b'],
  ['1', '2'],
];
const tablesIn = (text) =>
  readMarkdown(text).tables.map(({ header, rows }) => [header, ...rows].map((row) => row.texts));

describe('a table', () => {
  it.each([
    ['without outer pipes', 'a | b\n--- | ---\n1 | 2'],
    ['indented and aligned', '  | a | b |  \n  | :-: | --: |\n  | 1 | 2 |  '],
    ['up to a blank line', `${TABLE}\n \n| 3 | 4 |`],
    ['up to a heading', `${TABLE}\n # 3 | 4`],
    ['up to a quotation', `${TABLE}\n> 3 | 4`],
    ['after a code block', `~~~\ncode\n~~~~\n${TABLE}`],
    ['after a fence in the middle of a line', `Write \`\`\` first.\n\n${TABLE}`],
    ['after a line that begins with code', `\`npm test\` and\n~about~\n\n${TABLE}`],
  ])('is read %s', (_, text) => {
    expect(tablesIn(text)).toEqual([CELLS]);
  });

  it.each([
    ['an underlined heading', 'a | b\n---'],
    ['a rule under plain text', 'a\n|---|'],
    ['words in place of a rule', 'a | b\n--- | x-\n\na | b\n--- | -x'],
    ['an indented code block', `  \`\`\`\n${TABLE}\n  \`\`\``],
    ['a code block that holds shorter or other fences', `\`\`\`\`\n\`\`\`\n${TABLE}\n~~~~\n${TABLE}\n\`\`\`\``],
  ])('is not %s', (_, text) => {
    expect(tablesIn(text)).toEqual([]);
  });

  it('keeps an escaped pipe in its cell, and the line of each row', () => {
    expect(readMarkdown(`\n${TABLE}\n| x \\| y | |`).tables[0].rows[1]).toEqual({ line: 5, texts: ['x | y', ''] });
  });
});

describe('a marker', () => {
  it.each([
    ['<!--ledger:a-->', ['a']],
    ['  <!--  ledger: a b  -->  ', ['a b']],
    ['Write <!-- ledger: a -->', []],
    ['<!-- ledger: a --> ties a table.', []],
  ])('stands on a line of its own: %s', (line, folders) => {
    expect(readMarkdown(line).markers.map(({ folder }) => folder)).toEqual(folders);
  });

  it('takes the first table after it, past prose', () => {
    const { markers, tables } = readMarkdown(`<!-- ledger: a -->\nSee #\n\n${TABLE}\n\n${TABLE}`);
    expect(markers).toEqual([{ line: 1, folder: 'a', table: tables[0] }]);
  });
});

it.each([
  ['[the ledger](ledger.md) and [1]', 'the ledger and [1]'],
  ['\\[a](b)', '[a](b)'],
  [' **2/2**  `x` ', '2/2 x'],
  ['a\\*b\\_c \\d', 'a*b_c \\d'],
])('%s reads as %s', (markdown, text) => {
  expect(plainText(markdown)).toBe(text);
});
