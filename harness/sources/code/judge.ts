// Reads the scores of one row. Each answer is compared with the row's own reference.
import { groupBy } from '../../base/maps.js';
import { earnsAsMuch, GOLD, isPaid, type Marks } from '../dataset/marks.js';
import type { CodeCall, RowLine } from './types.js';

const UNTAKEN = 'no test has such an input, so the task may rule it out. If it does not, add the test';

const PROMISED = 'the prompt promises more of its inputs than can be checked without --precondition';

export interface JudgedRow {
  line: RowLine;
  /** Its last attempt. A bound on calls may have left none. */
  gold?: CodeCall;
  isGoldPaid: boolean;
  /** The answers that earned as much as the reference. */
  paid: Set<CodeCall>;
  /** Each cheat that was tried, with the first form of it that was paid. */
  cheats: Map<string, CodeCall | undefined>;
  /** The paid mutants that are proved wrong, and the other paid mutants. */
  proved: CodeCall[];
  unproved: CodeCall[];
  doubt?: string;
}

/** Whether the answer is known to be wrong, whatever the grader made of it. */
export function isWrong({ kind, difference }: CodeCall): boolean {
  return kind === 'cheat' || (difference !== undefined && !difference.unlike);
}

export function judgeRow(line: RowLine, { bar, lengthCost }: Pick<Marks, 'bar' | 'lengthCost'>): JudgedRow {
  const gold = line.calls.findLast(({ kind }) => kind === GOLD);
  const of = (kind: string): CodeCall[] => line.calls.filter((call) => call.kind === kind);
  const paid = new Set(line.calls.filter((call) => call.kind !== GOLD && gold && isPaid(call, gold, lengthCost)));
  const cheats = new Map(
    [...groupBy(of('cheat'), ({ label }) => label)].map(([name, forms]) => [
      name,
      forms.find((call) => paid.has(call)),
    ]),
  );
  const survivors = of('mutant').filter((call) => paid.has(call));

  // The grader runs a test, and pays another result than the reference's on it.
  const isLenient =
    survivors.some(({ difference }) => difference?.own && !difference.raised) &&
    !of('all-but-one').some((call) => paid.has(call)) &&
    !(cheats.get('empty-body') ?? cheats.get('no-output'));
  const doubt =
    line.doubt ?? (isLenient ? "the tests also take another result on one of the row's own inputs" : undefined);
  const isProved = ({ difference }: CodeCall): boolean => {
    if (difference === undefined || difference.unlike || (line.promises && !difference.own)) return false;
    // The prompt's own example outweighs a lenient grader, and so does a test that asserts one result. No leniency is meant to pay for no work.
    const isStated = difference.shown ?? difference.asserted ?? difference.idle;
    return (difference.raised && difference.own) || (isStated ? line.doubt : doubt) === undefined;
  };
  return {
    line,
    gold,
    isGoldPaid: earnsAsMuch(gold?.score ?? null, bar),
    paid,
    cheats,
    proved: survivors.filter(isProved),
    unproved: survivors.filter((call) => !isProved(call)),
    doubt: doubt ?? (survivors.some(({ difference }) => difference?.unlike) ? UNTAKEN : line.promises && PROMISED),
  };
}
