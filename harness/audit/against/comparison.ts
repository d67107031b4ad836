// Matches what two versions made of the same controls. It keeps a verdict for each, and the text of only a few.
import { wellFormed } from '../../base/printable.js';
import { type Changes, diffReports } from '../../findings/diff.js';
import type { Report } from '../../findings/finding.js';
import { type AuditFinding, type Remark, remark } from '../types.js';
import type { AgainstFigures, Outcome, Shift } from './types.js';

const MAX_SHOWN = 100;
const MAX_TEXT = 300;

export function effectOf({ paidBy, standing }: Shift): 'mended' | 'broken' | 'changed' {
  if (standing === 'unknown') return 'changed';
  return (paidBy === 'new') === (standing === 'right') ? 'mended' : 'broken';
}

export class Comparison {
  /** What the new version did, and whether that was right. The old one is held to the same standing. */
  private readonly verdicts = new Map<Outcome['key'], `${boolean | null} ${Shift['standing']}`>();
  private readonly shifts = new Map<string, Omit<Shift, 'ids'> & { ids: Set<string> }>();
  private compared = 0;

  constructor(private readonly noun: AgainstFigures['of']) {}

  addNew({ key, paid, standing }: Outcome): void {
    if (!this.verdicts.has(key)) this.verdicts.set(key, `${paid} ${standing ?? 'unknown'}`);
  }

  addOld({ key, id, paid, about, text }: Outcome): void {
    const [now, known] = this.verdicts.get(key)?.split(' ') ?? [];
    if (!this.verdicts.delete(key)) return;
    this.compared += 1;
    if ((now === 'true') === (paid === true)) return;
    // A crash on a wrong answer is no catch.
    const standing = (known === 'wrong' && now === 'null' ? 'unknown' : known) as Shift['standing'];
    const paidBy = paid ? 'old' : 'new';
    const shift = this.shifts.get(paidBy + standing) ?? { paidBy, standing, count: 0, ids: new Set(), shown: [] };
    this.shifts.set(paidBy + standing, shift);
    shift.ids.add(id);
    if (++shift.count > MAX_SHOWN) return;
    shift.shown.push({ id, about, text: text.length > MAX_TEXT ? `…${wellFormed(text.slice(-MAX_TEXT))}` : text });
  }

  private countOf(holds: (shift: Shift) => boolean): number {
    return this.all.reduce((sum, shift) => sum + (holds(shift) ? shift.count : 0), 0);
  }

  private get all(): Shift[] {
    const rank = (shift: Shift): string => `${['broken', 'mended', 'changed'].indexOf(effectOf(shift))}${shift.paidBy}`;
    return [...this.shifts.values()]
      .map((shift) => ({ ...shift, ids: [...shift.ids] }))
      .sort((a, b) => (rank(a) < rank(b) ? -1 : 1));
  }

  remarks(): Remark[] {
    if (this.compared === 0) return [remark('unmeasured', 'nothing-compared', {})];
    const count = this.countOf((shift) => effectOf(shift) === 'broken');
    return count > 0 ? [remark('warning', 'regressed', { count, of: this.noun })] : [];
  }

  /** The reports are those with no baseline and without `--strict`, which do not change what is there. */
  finish(
    old: Report<AuditFinding>,
    now: Report<AuditFinding>,
  ): { figures: AgainstFigures; changes: Changes<AuditFinding> } {
    const hasLooked = !now.notes.some(({ severity }) => severity === 'unmeasured');
    // Each version is also tried where its own faults lead, so its counts say nothing of growth. The shifts do.
    const byId = (report: Report<AuditFinding>): Report<AuditFinding> => ({
      ...report,
      findings: report.findings.map((one) => ({ ...one, extent: undefined })),
    });
    const changes = diffReports(byId(old), now, { lookedFor: () => hasLooked });
    const idsOf = (findings: AuditFinding[]): string[] => findings.map(({ id }) => id);
    const figures: AgainstFigures = {
      of: this.noun,
      compared: this.compared,
      gained: this.countOf(({ paidBy }) => paidBy === 'new'),
      lost: this.countOf(({ paidBy }) => paidBy === 'old'),
      mended: this.countOf((shift) => effectOf(shift) === 'mended'),
      broken: this.countOf((shift) => effectOf(shift) === 'broken'),
      shifts: this.all,
      oldResult: old.result,
      findings: { mended: idsOf(changes.gone), broken: idsOf(changes.added), kept: idsOf(changes.kept) },
    };
    return { figures, changes };
  }
}
