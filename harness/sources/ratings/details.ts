import type { StoredAudit } from '../../audit/derive.js';
import { judgingRows } from '../../report/audit/judging.js';
import type { Overview } from '../../report/page.js';
import type { CsvRow } from '../../report/types.js';

/** The stage for judges adds its rows to this. */
export function overview(): Omit<Overview, 'findings'> {
  const header = ['Row', 'Answer', 'Label', 'Said', 'Result'];
  return { layers: [], tables: [], list: { title: 'Rows', noun: 'row', header, items: [] } };
}

export function rows({ judging }: StoredAudit): CsvRow[] {
  return judgingRows(judging);
}
