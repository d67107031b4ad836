import { printable } from '../../base/printable.js';
import { markdownText } from '../ledger/markdown.js';
import { type Lead, SIGNS } from '../page.js';

/** GitHub drops a step's summary that is larger than 1 MiB. */
const MAX_BYTES = 1_000_000;
const CUT = 'The rest is left out, to fit a job summary. The HTML report has all of it.';

export function renderSummary(blocks: string[]): string {
  let bytes = 0;
  const fitting = blocks.filter((block) => {
    bytes += Buffer.byteLength(block) + 2;
    return bytes <= MAX_BYTES;
  });
  return `${[...fitting, ...(fitting.length < blocks.length ? [CUT] : [])].join('\n\n')}\n`;
}

export function leadBlocks({ mark, badge, finding, headline, sentences, purpose }: Lead): string[] {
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
