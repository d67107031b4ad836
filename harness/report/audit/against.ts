// The part of a page that shows what a change of the verifier mended and broke.
import { effectOf } from '../../audit/against/comparison.js';
import { shiftText } from '../../audit/against/sentences.js';
import type { AuditReport } from '../../audit/types.js';
import type { Figure, Mark, Overview, Table } from '../page.js';

const MARKS: Record<ReturnType<typeof effectOf>, Mark> = { mended: 'good', broken: 'bad', changed: 'unsure' };

export function withAgainstPage<Page extends Omit<Overview, 'findings'>>(page: Page, { against }: AuditReport): Page {
  if (!against) return page;
  const listed = new Set(page.list.items.map(({ id }) => id));
  const tables = against.shifts.map((shift): Table => {
    const { count, ids, shown } = shift;
    const effect = effectOf(shift);
    const rows = shown.map(({ id, about, text }): Figure[] => [
      { text: id, mark: MARKS[effect], ...(listed.has(id) && { link: { open: id } }) },
      { text: about },
      { text: text || '(empty)' },
    ]);
    const others = ids.slice(ids.indexOf(shown.at(-1)?.id ?? '') + Number(ids.length === count));
    if (count > shown.length) {
      rows.push([
        { text: 'The others' },
        { text: `${shown.length} of ${count} are shown` },
        { text: others.join(', ') },
      ]);
    }
    const title = `${effect.charAt(0).toUpperCase()}${effect.slice(1)}: ${shiftText(shift, against.of)}`;
    return { title, header: ['Id', 'What it is', 'How it ends'], rows };
  });
  return { ...page, tables: [...tables, ...page.tables] };
}
