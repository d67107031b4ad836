import { statSync } from 'node:fs';
import { pathIn } from '../../base/table/columns.js';
import { cellAt, rowsOf } from '../dataset/rows.js';
import { isCode, textOfGold } from './golds.js';

const ROWS_READ = 50;

/** Whether most of the first golds look like code. */
export async function beginsWithCode(file: string, gold: string): Promise<boolean> {
  // Reading from a pipe would use it up.
  if (statSync(file, { throwIfNoEntry: false })?.isFIFO()) return false;
  let [read, withGold, withCode] = [0, 0, 0];
  for await (const batch of rowsOf(file, gold)) {
    for (const { cells } of batch.slice(0, ROWS_READ - read)) {
      const path = pathIn(cells, gold);
      const cell = path && cellAt(cells, path);
      withGold += Number(textOfGold(cell).trim() !== '');
      withCode += Number(isCode(cell));
    }
    read += batch.length;
    if (read >= ROWS_READ) break;
  }
  return withCode > withGold / 2;
}
