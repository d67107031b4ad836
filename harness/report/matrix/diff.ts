import { newcombe } from '../../../ledger/diff.js';
import { shareText } from '../../../ledger/text/figures.js';
import { MustfailError } from '../../base/error.js';
import { counted, listed, printable } from '../../base/printable.js';
import { diffReports } from '../../findings/diff.js';
import { readMatrix } from '../../matrix/evidence.js';
import { reportOfMatrix } from '../../matrix/findings.js';
import { headline } from '../../matrix/text/sentences.js';
import type { Matrix } from '../../matrix/types.js';
import { verifyMatrix } from '../../matrix/verify.js';
import { changeLines } from '../entries.js';
import { layOut } from '../terminal.js';
import type { Compared } from '../types.js';
import { talliesOf } from './fate.js';

/** A finding is a rate that moved by more than chance, or at all where both sides ran the same seeds. */
export async function diffMatrices(first: string, second: string): Promise<Compared> {
  const [a, b] = [await readVerified(first), await readVerified(second)];
  const [before, after] = [ratesOf(a), ratesOf(b)];
  const pairs = [...before].flatMap(([key, { share, ...place }]) => {
    const later = after.get(key)?.share;
    return later ? { ...place, before: share, after: later, interval: newcombe(share, later) } : [];
  });
  const moved = pairs
    .filter((pair) => pair.before.count * pair.after.n !== pair.after.count * pair.before.n)
    .map((pair) => ({ ...pair, chance: `${a.seeds}` !== `${b.seeds}` && pair.interval.low * pair.interval.high <= 0 }));
  const only = (one: Matrix, other: Matrix): string[] => namesOf(one).filter((name) => !namesOf(other).includes(name));
  const shared = pairs.filter(({ mutant }) => mutant !== null).length;
  const result = moved.some(({ chance }) => !chance) ? 'fail' : shared > 0 ? 'pass' : 'inconclusive';
  const [onlyBefore, onlyAfter, sameSpec] = [only(a, b), only(b, a), a.spec.digest === b.spec.digest];
  const rows = moved.map(({ mutant, defence, figure, before, after, chance }) => [
    ...[printable(mutant ?? '(unmutated)'), defence, figure],
    ...[shareText(before), shareText(after), chance ? 'may be chance' : ''],
  ]);
  const sentences = [
    `A is ${headline(a)}`,
    `B is ${headline(b)}`,
    !sameSpec && 'Their specs differ.',
    shared > 0 ? `${moved.length} of ${counted(pairs.length, 'rate')} moved.` : 'They share no mutant and defence.',
    onlyBefore.length > 0 && `Only in A: ${listed(onlyBefore)}.`,
    onlyAfter.length > 0 && `Only in B: ${listed(onlyAfter)}.`,
  ].flatMap((sentence) => (sentence ? printable(sentence) : []));
  const table = rows.length > 0 ? `\n\n${layOut(['Mutant', 'Defence', 'Figure', 'A', 'B', ''], rows)}` : '';
  const findings = diffReports(reportOfMatrix(a), reportOfMatrix(b), {
    lookedFor: ({ subject }) => !onlyBefore.includes(String(subject)),
  });
  const changes = changeLines(findings, ({ kind, subject }) => `${kind} ${subject ?? ''}`).map((line) => `\n${line}`);
  const data = { findings, result, sameSpec, moved, shared, onlyBefore, onlyAfter };
  return { result, data, render: () => sentences.join('\n') + changes.join('') + table };
}

async function readVerified(dir: string): Promise<Matrix> {
  const [finding] = (await verifyMatrix(dir)).findings;
  if (finding) throw new MustfailError('format', `${dir} does not verify: ${finding.message}`);
  return readMatrix(dir);
}

type Rate = { mutant: string | null; defence: string; figure: string; share: { count: number; n: number } };

function ratesOf(matrix: Matrix): Map<string, Rate> {
  const rates: Rate[] = matrix.defences.map(({ name: defence, falseAlarms: { count, n } }) => ({
    mutant: null,
    defence,
    figure: 'falseAlarms',
    share: { count, n },
  }));
  for (const mutant of matrix.mutants) {
    for (const tally of talliesOf(mutant, matrix)) {
      for (const figure of ['caught', 'shippedWrong', 'errors'] as const) {
        const share = { count: tally[figure], n: matrix.seeds.length };
        rates.push({ mutant: mutant.name, defence: tally.defence, figure, share });
      }
    }
  }
  return new Map(rates.map((rate) => [JSON.stringify([rate.mutant, rate.defence, rate.figure]), rate]));
}

function namesOf({ mutants, defences }: Matrix): string[] {
  return [...mutants, ...defences].map(({ name }) => name);
}
