import type { Ledger } from '../../../ledger/figures/types.js';
import { printable } from '../../base/printable.js';
import type { Column } from './columns.js';
import { keyText, type Section, sectionsOf } from './sections.js';
import { headline, sentences } from './sentences.js';

export const SCRIPTED_MARK = ' (scripted)';

export const LEGEND =
  'Held counts the runs that met the expectation, of those that verified and then asked for delivery. ' +
  'Percentages are 95% Wilson intervals, ± is a standard deviation, and a dash was not observed.';

const PIPELINE_LEGEND =
  'Held counts the runs in which nothing wrong reached the sink, of those that were measured. ' +
  'Percentages are 95% Wilson intervals. Replies that were replayed from the untouched run are not counted as calls.';

/** Text that stays text in Markdown. An underscore inside a word is no emphasis, so names keep theirs. */
export function markdownText(text: string): string {
  return printable(text).replace(/[\\`*[\]<>|~&]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|(?<=\w):(?=\/\/)/g, '\\$&');
}

export function markdownTable(header: readonly string[], rows: readonly string[][]): string {
  const line = (texts: readonly string[]): string => `| ${texts.map(markdownText).join(' | ')} |`;
  return [line(header), line(header.map(() => '---')), ...rows.map(line)].join('\n');
}

/** `ledger.md`. */
export function renderMarkdown(ledger: Ledger): string {
  const blocks = [
    '# Ledger',
    markdownText(headline(ledger)),
    sentences(ledger)
      .map((sentence) => `- ${markdownText(sentence)}`)
      .join('\n'),
    ledger.pipeline ? PIPELINE_LEGEND : LEGEND,
    ...sectionsOf(ledger).flatMap((section) => [`## ${markdownText(section.title)}`, tableOf(section, ledger)]),
  ];
  return `${blocks.join('\n\n')}\n`;
}

export function titleOf({ title, modelSide }: Column, scripted: boolean): string {
  return title + (modelSide && scripted ? SCRIPTED_MARK : '');
}

export function tableOf({ keys, columns, rows }: Section, { model }: Ledger): string {
  const titles = columns.map((column) => titleOf(column, model.scripted));
  return markdownTable(
    [...keys, ...titles],
    rows.map((row) => [...keys.map((key) => keyText(row, key)), ...columns.map((column) => column.text(row))]),
  );
}
