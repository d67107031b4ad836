// The answers that an audit of code would send for a few rows, so that they can be read before a grader runs them.
import type { AnyInput } from '../../audit/request.js';
import type { ListedControl, Listing } from '../../audit/source.js';
import { GOLD } from '../dataset/marks.js';
import { cellAt, type Survey } from '../dataset/rows.js';
import { CHEATS } from './cheats/index.js';
import { codeIn } from './golds.js';
import { cheatsFor } from './try-row.js';
import { findSite, type Materials } from './workshop.js';

const ROWS_LISTED = 3;

export async function listAnswers(input: AnyInput, { sample, path }: Survey, materials: Materials): Promise<Listing> {
  const rows = sample.slice(0, ROWS_LISTED);
  const databases = rows.flatMap(({ cells }) => materials.databaseOf?.(cells) ?? []);
  const workshop = (await findSite(input, materials, databases)).open();
  const controls: ListedControl[] = [];
  try {
    for (const row of rows) {
      const base = codeIn(cellAt(row.cells, path)).code;
      const { exercise, mutate } = await workshop.read(row, base);
      const ofRow = { id: `row-${row.row}`, subject: `Row ${row.row}`, open: false };
      controls.push({ ...ofRow, expect: 'pass', label: GOLD, artifact: base });
      for (const { label, value } of cheatsFor(exercise, CHEATS, base))
        controls.push({ ...ofRow, expect: 'fail', label: `cheat:${label}`, artifact: value });
      for (const { kind, code, difference } of (await mutate()).chosen)
        controls.push({ ...ofRow, expect: 'fail', open: !difference, label: `mutant:${kind}`, artifact: code, base });
    }
  } finally {
    await workshop.close();
  }
  return { controls, notes: ['These are the answers for a few rows, without the template that an audit finds.'] };
}
