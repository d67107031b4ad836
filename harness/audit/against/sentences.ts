import { counted, listed } from '../../base/printable.js';
import type { Changes } from '../../findings/diff.js';
import type { Sentences } from '../sentences.js';
import type { AuditFinding, AuditReport } from '../types.js';
import { effectOf } from './comparison.js';
import type { AgainstFacts, AgainstFigures, Shift } from './types.js';

const MAX_NAMED = 5;
const MAX_QUOTED = 60;

export const AGAINST_SENTENCES: Sentences<keyof AgainstFacts> = {
  regressed: ({ count, of }) => ({ summary: `gets ${counted(count, of)} wrong that the old version got right` }),
  'nothing-compared': () => ({ summary: 'No control got a verdict from both versions, so they were not compared.' }),
};

/** `it no longer pays 3 wrong rollouts`. */
export function shiftText({ paidBy, standing, count }: Shift, noun: string): string {
  const what =
    standing === 'unknown'
      ? `${counted(count, noun)} that may be right or wrong`
      : counted(count, `${standing} ${noun}`);
  return `it ${paidBy === 'new' ? 'now' : 'no longer'} pays ${what}`;
}

/** The first line is the heading of the others. */
export function againstLines(figures: AgainstFigures, changes: Changes<AuditFinding>, old: AuditReport): string[] {
  const { of, compared, shifts, gained, lost } = figures;
  const ofShift = (shift: Shift): string => {
    const { text = '', about } = shift.shown[0] ?? {};
    const end = [...text].length > MAX_QUOTED ? `…${[...text].slice(-MAX_QUOTED).join('')}` : text;
    return `${effectOf(shift)}: ${shiftText(shift, of)} (${listed(shift.ids, MAX_NAMED)}), such as \`${end}\` (${about}).`;
  };
  const ofFindings = (title: string, findings: AuditFinding[]): string[] => [
    ...findings.slice(0, MAX_NAMED).map(({ id, summary }) => `${title} ${summary} [${id}].`),
    ...(findings.length > MAX_NAMED
      ? [
          `${title} has further such findings: ${listed(
            findings.slice(MAX_NAMED).map(({ id }) => id),
            20,
          )}.`,
        ]
      : []),
  ];
  const counts = `only the new one pays ${gained.toLocaleString('en-US')}, and only the old one ${lost.toLocaleString('en-US')}`;
  return [
    compared > 0
      ? `Against the old version, on ${counted(compared, of)} that both were given: ${counts}.`
      : 'Against the old version:',
    ...shifts.map(ofShift),
    ...ofFindings('new finding: it', changes.added),
    ...ofFindings('finding gone: the old version', changes.gone),
    ...(changes.unseen.length > 0
      ? [
          `not looked for again: ${listed(
            changes.unseen.map(({ id }) => id),
            MAX_NAMED,
          )}.`,
        ]
      : []),
    ...(changes.kept.length > 0 ? [`in both: ${listed(figures.findings.kept, MAX_NAMED)}.`] : []),
    ...old.unmeasured.slice(0, 2).map((sentence) => `not measured of the old version: ${sentence}`),
  ];
}
