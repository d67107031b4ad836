import type { Column } from '../../../ledger/text/columns.js';
import { keyText, type Section } from '../../../ledger/text/sections.js';
import { printable } from '../../base/printable.js';
import { layOut, WIDTH, wrap } from '../terminal.js';

export function tableOf({ keys, columns, rows }: Section, scripted: boolean): string {
  return layOut(
    [...keys, ...columns.map((column) => titleOf(column, scripted))],
    rows.map((row) => [...keys.map((key) => keyText(row, key)), ...columns.map((column) => stacked(column.text(row)))]),
  );
}

export function titleOf({ title, modelSide }: Column, scripted: boolean): string {
  return printable(title).replace(/ |(?<=_)(?=[^_]*$)/, '\n') + (modelSide && scripted ? '*' : '');
}

/** One item of a tally a line. */
export function stacked(text: string): string {
  return printable(text)
    .replace(/(×\d+), /g, '$1\n')
    .replace(/(.{16}×\d+) (?=\S)/g, '$1\n');
}

export function wrapped(sentence: string): string {
  return wrap(printable(sentence), WIDTH, '  ');
}
