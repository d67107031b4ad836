import { markdownTable, markdownText, markupText } from '../../base/markup.js';
import { printable } from '../../base/printable.js';
import { byCause } from '../entries.js';
import { type Block, type Lead, SIGNS } from '../page.js';
import type { Entry, TextTable, View } from '../types.js';

/** GitHub drops a step's summary that is larger than 1 MiB. */
const MAX_BYTES = 1_000_000;
const CUT = 'The rest is left out, to fit a job summary. The HTML report has all of it.';

export function renderSummary(view: View): string {
  const blocks = viewBlocks(view);
  let bytes = 0;
  const fitting = blocks.filter((block) => {
    bytes += Buffer.byteLength(block) + 2;
    return bytes <= MAX_BYTES;
  });
  return `${[...fitting, ...(fitting.length < blocks.length ? [CUT] : [])].join('\n\n')}\n`;
}

/** The most important come first, since the last may be cut. */
function viewBlocks({ lead, tables: [main, ...others], entries, parts }: View): string[] {
  const shown = parts ? [] : byCause(entries);
  const sentences = lead.sentences.filter((sentence) => !shown.some(({ title }) => sentence.startsWith(title)));
  const numbered = shown.filter(({ finding }) => finding.severity === 'finding');
  const entryBlock = (entry: Entry): string => {
    const number = numbered.includes(entry) ? `${numbered.indexOf(entry) + 1}. ` : '';
    return [`### ${number}${markdownText(entry.title)}`, ...entry.blocks.map(blockText)].join('\n\n');
  };
  return [
    ...leadBlocks({ ...lead, sentences }),
    ...(main ? [tableText(main)] : []),
    ...shown.map(entryBlock),
    ...others.map((table) => folded(table.title, [tableText(table)])),
    ...(parts ?? []).flatMap(viewBlocks),
  ];
}

function tableText({ header, rows, legend }: TextTable): string {
  return markdownTable(header, rows) + (legend ? `\n\n${legend}` : '');
}

export function blockText(block: Block): string {
  switch (block.type) {
    case 'note':
      return lineText(block.text);
    case 'diff':
      return fenced(block.lines, 'diff');
    case 'facts':
      return block.facts.map(([name, value]) => `${name}: ${markdownText(value)}`).join('\n\n');
    case 'fold':
      return folded(block.summary, block.blocks.map(blockText));
  }
  const text = fenced(block.text.split('\n'), block.command ? 'sh' : 'text');
  return block.label ? `${lineText(block.label)}\n\n${text}` : text;
}

function folded(summary: string, blocks: string[]): string {
  return [`<details><summary>${markupText(summary)}</summary>`, ...blocks, '</details>'].join('\n\n');
}

function leadBlocks({ mark, badge, finding, headline, sentences, purpose }: Lead): string[] {
  return [
    `## ${markdownText(finding)}`,
    `**${SIGNS[mark]} ${badge}.** ${markdownText(headline)}`,
    ...(purpose ? [`**On purpose.** ${markdownText(purpose)}`] : []),
    ...(sentences.length > 0 ? [sentences.map((sentence) => `- ${lineText(sentence)}`).join('\n')] : []),
  ];
}

/** As `markdownText`, for text that begins a line, where it could also begin a heading, a list or indented code. */
export function lineText(text: string): string {
  return markdownText(text.trimStart())
    .replace(/^[#+=-]/, '\\$&')
    .replace(/^(\d+)([.)])/, '$1\\$2');
}

/** The fence is longer than any run of backticks inside it. */
export function fenced(lines: string[], language = 'text'): string {
  const text = lines.map(printable).join('\n');
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}
