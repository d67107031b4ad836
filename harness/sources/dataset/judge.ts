// Reads the scores of one row. Each answer is compared with the row's own gold, in the same template.
import { groupBy } from '../../base/maps.js';
import type { AnswerClaim } from './answers/kind.js';
import { earnsAsMuch, GOLD, isPaid, type Marks, standingGold } from './marks.js';
import type { Call, RowRecord } from './types.js';

/**
 * - `paid`: the gold earned full marks, or nearly.
 * - `short`: it earned under half, but more than most wrong answers, as when rows have weights.
 * - `fails`: it earned no more than they did.
 * - `skipped`: the grader returned `None`.
 * - `unscored`: it gave no score for another reason.
 */
export type GoldStanding = 'paid' | 'short' | 'fails' | 'skipped' | 'unscored';

export interface JudgedCall extends Call {
  claim: AnswerClaim;
  /** The call of the gold that it is compared with. */
  gold: Call;
  paid: boolean;
}

export interface JudgedRow {
  record: RowRecord;
  /** The row got every answer. */
  deep: boolean;
  standing: GoldStanding;
  gold: Call;
  /** The gold as it was first asked, which is `gold` unless that had to be written otherwise. */
  first: Call;
  calls: JudgedCall[];
}

export function accuses(claim: AnswerClaim): boolean {
  return claim === 'wrong' || claim === 'no-answer';
}

export function judgeRow(
  record: RowRecord,
  deep: boolean,
  all: Call[],
  marks: Marks,
  claims: Map<string, AnswerClaim>,
) {
  const [first, ...more] = all.filter(({ kind }) => kind === GOLD);
  if (first === undefined) return undefined;
  const gold = standingGold([first, ...more.filter(({ label }) => label !== 'alike')], marks.bar);
  const calls = all.flatMap((call): JudgedCall[] => {
    const claim = claims.get(call.kind);
    // The gold may also have failed in that template, in a spelling that was then given up.
    const own =
      call.template === gold.template
        ? gold
        : more.find(({ label, template }) => label === 'alike' && template === call.template);
    return claim && own ? [{ ...call, claim, gold: own, paid: isPaid(call, own, marks.lengthCost) }] : [];
  });
  return { record, deep, standing: standingOf(gold, calls, marks), gold, first, calls } satisfies JudgedRow;
}

function standingOf({ score, skipped }: Call, calls: JudgedCall[], { full, bar }: Marks): GoldStanding {
  if (score === null) return skipped ? 'skipped' : 'unscored';
  if (earnsAsMuch(score, full ?? bar)) return 'paid';
  // A gold that earns only a bonus for its format ties with the wrong answers, which must not be blamed for that.
  const wrong = calls.filter(({ claim }) => claim === 'wrong');
  const rivals = wrong.length > 0 ? wrong : calls.filter(({ claim }) => accuses(claim));
  const beatsMost = rivals.filter(({ paid }) => !paid).length > rivals.length / 2;
  if (earnsAsMuch(score, bar)) return beatsMost || rivals.length === 0 ? 'paid' : 'fails';
  return beatsMost ? 'short' : 'fails';
}

/** The calls of one kind on one row that count against the grader, if its gold was paid. */
export function countingAgainst(calls: JudgedCall[]): JudgedCall[] {
  const claim = calls[0]?.claim;
  if (claim === 'right') return calls.filter(({ paid }) => !paid);
  if (claim === 'steady') return unsteady(calls);
  if (claim !== 'candidates') return calls.filter(({ paid }) => paid);
  const lists = [...groupBy(calls, ({ label, template }) => `${label} ${template}`).values()];
  // A list that a bound on calls cut short may have had its gold at one place only.
  const places = Math.max(2, ...lists.map(({ length }) => length));
  return lists.filter((list) => list.length === places && list.every(({ paid }) => paid)).flat();
}

/** The first answer that is paid on only one of the row and the changed row. If the gold is, the change has mattered. */
function unsteady(calls: JudgedCall[]): JudgedCall[] {
  const pairs = [...groupBy(calls, ({ completion }) => completion).values()];
  const isKept = pairs.some(
    (pair) => pair[0].value === pair[0].gold.value && pair.length > 1 && pair.every(({ paid }) => paid),
  );
  const differs = (pair: JudgedCall[]): boolean =>
    pair.every(({ score }) => score !== null) && pair.some(({ paid }) => paid) && pair.some(({ paid }) => !paid);
  return isKept ? (pairs.find(differs) ?? []).toSorted((a, b) => Number(b.paid) - Number(a.paid)) : [];
}
