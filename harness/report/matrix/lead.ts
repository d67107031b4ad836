import { counted, listed } from '../../base/printable.js';
import type { Matrix } from '../../matrix/types.js';
import type { Lead } from '../page.js';
import { headline, notesOf, survivorsOf } from './sentences.js';

export const NOTHING_SCORED = 'Every mutant is equivalent on this spec, so nothing was scored.';

export function leadOf(matrix: Matrix): Lead {
  return {
    name: `matrix of ${matrix.spec.id}`,
    ...verdictOf(matrix),
    headline: `${headline(matrix)}.`,
    sentences: notesOf(matrix),
    purpose:
      'Every mutant is a verifier that is broken on purpose. A survivor shows a limit of the defences, not a fault in your code.',
  };
}

function verdictOf(matrix: Matrix): Pick<Lead, 'mark' | 'badge' | 'finding'> {
  const { falseAlarms, scored, defences } = matrix;
  const last = defences.at(-1);
  if (falseAlarms > 0) {
    const finding = `The gate blamed a sound verifier in ${counted(falseAlarms, 'trial')}.`;
    return { mark: 'bad', badge: 'False alarms', finding };
  }
  if (scored === 0 || !last) return { mark: 'unsure', badge: 'Inconclusive', finding: NOTHING_SCORED };
  const survivors = survivorsOf(matrix).map(({ mutant }) => mutant.name);
  const caught = `The defence "${last.name}" caught ${last.alwaysCaught} of ${counted(scored, 'mutant')} on every seed`;
  const rest = survivors.length > 0 ? `; ${listed(survivors, 2)} got past it` : '';
  return { mark: 'good', badge: 'No false alarm', finding: `${caught}${rest}.` };
}
