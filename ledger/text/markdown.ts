import { markdownTable, markdownText } from '../../harness/base/markup.js';
import { counted } from '../../harness/base/printable.js';
import type { Ledger } from '../figures/types.js';
import { kindOf } from '../kinds.js';
import type { Column } from './columns.js';
import { keyText, type Section } from './sections.js';

export const SCRIPTED_MARK = ' (scripted)';

export function headline(ledger: Ledger): string {
  const { name, model, cells, frameworks, seeds, total, shard } = ledger;
  const axes = [
    counted(cells.length, 'cell'),
    counted(frameworks.length, kindOf(ledger).axis),
    counted(seeds.length, 'seed'),
  ];
  const part = shard ? `, shard ${shard.index} of ${shard.count}` : '';
  const grid = axes.filter((axis) => !axis.startsWith('0')).join(' × ');
  const on = model.scripted ? 'the scripted model (not a language model)' : model.name;
  return `${name}: ${counted(total.n, 'run')}, ${grid}${part}, on ${on}.`;
}

/** `ledger.md`. */
export function renderMarkdown(ledger: Ledger): string {
  const { sentences, legend, sections } = kindOf(ledger);
  const blocks = [
    '# Ledger',
    markdownText(headline(ledger)),
    sentences(ledger)
      .map((sentence) => `- ${markdownText(sentence)}`)
      .join('\n'),
    legend,
    ...sections(ledger)
      .map((section) => textTableOf(section, ledger))
      .flatMap(({ title, header, rows }) => [`## ${markdownText(title)}`, markdownTable(header, rows)]),
  ];
  return `${blocks.join('\n\n')}\n`;
}

export function titleOf({ title, modelSide }: Column, scripted: boolean): string {
  return title + (modelSide && scripted ? SCRIPTED_MARK : '');
}

export function textTableOf(
  { title, keys, columns, rows }: Section,
  { model }: Ledger,
): { title: string; header: string[]; rows: string[][] } {
  return {
    title,
    header: [...keys, ...columns.map((column) => titleOf(column, model.scripted))],
    rows: rows.map((row) => [...keys.map((key) => keyText(row, key)), ...columns.map((column) => column.text(row))]),
  };
}
