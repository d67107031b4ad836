export interface TableRow {
  /** From 1. */
  line: number;
  texts: string[];
}

export interface MarkdownTable {
  header: TableRow;
  rows: TableRow[];
}

/** `<!-- ledger: FOLDER -->`, with the table that follows it before the next heading or marker. */
export interface Marker {
  line: number;
  folder: string;
  table?: MarkdownTable;
}

const MARKER = /^\s*<!--\s*ledger:(.*?)-->\s*$/;
const FENCE = /^\s*(`{3,}|~{3,})/;
const PIPE = /(?<!\\)\|/;

/** The pipe tables and ledger markers of a Markdown text. What stands in a code block is only an example. */
export function readMarkdown(text: string): { tables: MarkdownTable[]; markers: Marker[] } {
  const lines = outsideCode(text.split('\n'));
  const tables: MarkdownTable[] = [];
  const markers: Marker[] = [];
  let waiting: Marker | undefined;
  const rowAt = (index: number): TableRow => ({ line: index + 1, texts: textsOf(lines[index] ?? '') });

  for (let index = 0; index < lines.length; index++) {
    const line = lines[index] as string;
    const folder = MARKER.exec(line)?.[1]?.trim();
    if (folder !== undefined) {
      waiting = { line: index + 1, folder };
      markers.push(waiting);
    } else if (line.startsWith('#')) {
      waiting = undefined;
    } else if (PIPE.test(line) && isRule(lines[index + 1] ?? '')) {
      const table: MarkdownTable = { header: rowAt(index++), rows: [] };
      // As on GitHub, a table runs on to a blank line or another block, with or without pipes.
      while (/^\s*[^\s#<>]/.test(lines[index + 1] ?? '')) table.rows.push(rowAt(++index));
      tables.push(table);
      if (waiting) waiting.table = table;
      waiting = undefined;
    }
  }
  return { tables, markers };
}

function outsideCode(lines: readonly string[]): string[] {
  let fence: string | undefined;
  return lines.map((line) => {
    const found = FENCE.exec(line)?.[1];
    if (fence === undefined && found === undefined) return line;
    if (fence === undefined) fence = found;
    else if (found?.startsWith(fence)) fence = undefined;
    return '';
  });
}

function isRule(line: string): boolean {
  return line.includes('|') && textsOf(line).every((text) => /^:?-+:?$/.test(text));
}

function textsOf(line: string): string[] {
  const texts = line.trim().split(PIPE);
  return texts.slice(texts[0] === '' ? 1 : 0, texts.at(-1) === '' ? -1 : undefined).map(plainText);
}

/** What a reader sees: no code marks, emphasis, link targets, escapes or runs of spaces. */
export function plainText(markdown: string): string {
  return markdown
    .replace(/(?<!\\)\[([^[\]]*)\]\([^()]*\)/g, '$1')
    .replace(/\\([!-/:-@[-`{-~])|[`*]/g, '$1')
    .replace(/\s+/g, ' ')
    .trim();
}
