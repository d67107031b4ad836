import { counted } from '../base/printable.js';
import type { Finding, Report } from '../findings/finding.js';
import { judge } from '../findings/judge.js';
import { survivorsOf } from './text/sentences.js';
import type { Matrix } from './types.js';

/** `subject` is the name of a defence or of a mutant. */
export type MatrixFinding = Finding & { subject?: string };

/** Only a false alarm fails. A survivor shows a limit of the defences, which is what the matrix is there to measure. */
export function reportOfMatrix(matrix: Matrix): Report<MatrixFinding> {
  const about = (subject: string, kind: string) => ({ id: `${kind}:${subject}`, kind, subject, fault: '' });
  const alarms = matrix.defences.flatMap(({ name, falseAlarms: { count, n } }): MatrixFinding[] => {
    const summary = `The defence "${name}" raised ${counted(count, 'false alarm')} in ${counted(n, 'trial')}.`;
    return count > 0 ? [{ ...about(name, 'false-alarm'), severity: 'finding', summary }] : [];
  });
  const survivors = survivorsOf(matrix).map(
    ({ mutant, sentence }): MatrixFinding => ({
      ...about(mutant.name, 'survivor'),
      severity: 'warning',
      summary: sentence,
    }),
  );
  const summary = 'Every mutant is equivalent on this spec, so nothing was scored.';
  const unscored: MatrixFinding = { id: 'unscored', kind: 'unscored', severity: 'unmeasured', summary, fault: '' };
  return judge([...alarms, ...survivors, ...(matrix.scored === 0 ? [unscored] : [])]);
}
