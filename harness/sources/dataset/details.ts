import { shareText, UNKNOWN } from '../../../ledger/text/figures.js';
import type { StoredAudit } from '../../audit/derive.js';
import { groupBy } from '../../base/maps.js';
import { excerpt } from '../../base/printable.js';
import { facts, fold as folded, quote } from '../../report/blocks.js';
import type { Figure, Item, Layer, Mark, Overview, Step, Story } from '../../report/page.js';
import type { CsvRow, Tell } from '../../report/types.js';
import { type DatasetFold, tallyName } from './fold.js';
import { countingAgainst, type JudgedCall, type JudgedRow } from './judge.js';
import { whatOf } from './sentences.js';
import { shapeOf } from './values/index.js';

const MAX_SHOWN_CHARS = 300;
const CAN_BE_FINDINGS = ['wrong', 'no-answer', 'candidates'];

/** A row's calls of one kind, and those of them that count against the grader. */
interface KindOnRow {
  kind: string;
  calls: JudgedCall[];
  against: JudgedCall[];
  isFault: boolean;
}

/** The heat maps of a data set's audit, and the story of each row that got every answer or showed a fault. */
export function overview({ fold }: StoredAudit, tell: Tell): Omit<Overview, 'findings'> {
  const { kept, unkept, tallies, claims, plan } = fold as DatasetFold;
  const name = (kind: string): string =>
    whatOf({ answer: kind, about: plan.dataset.kinds.find((own) => own.name === kind)?.about });
  const examples = new Set([...tallies.values()].flatMap((tally) => tally.examples().map(({ record }) => record.row)));
  const rows = kept.toSorted(
    (a, b) => Number(examples.has(b.record.row)) - Number(examples.has(a.record.row)) || a.record.row - b.record.row,
  );
  for (const row of rows) tell(storyOf(row, name));

  const layer = (title: string, legend: string, holds: (claim: string) => boolean): Layer => ({
    title,
    legend,
    harmful: true,
    header: ['Answer', 'Rows'],
    rows: [...claims]
      .filter(([kind, claim]) => holds(claim) && tallies.has(kind))
      .map(([kind]): Figure[] => {
        const { count = 0, tried = 0 } = tallies.get(kind) ?? {};
        const link = count > 0 ? { link: { answer: kind } } : {};
        return [{ text: name(kind) }, { text: shareText({ count, n: tried }), share: count / tried, ...link }];
      }),
  });
  const layers = [
    layer(
      'Wrong answers paid',
      "Rows on which an answer of this kind earned the gold's marks, of those on which it was tried.",
      (claim) => CAN_BE_FINDINGS.includes(claim),
    ),
    layer(
      'Doubtful answers paid',
      "Rows on which a doubtful answer earned the gold's marks. Many graders allow these on purpose.",
      (claim) => claim === 'doubtful' || claim === 'near',
    ),
    layer(
      'Right answers refused',
      'Rows on which a right answer in another form earned less than the gold.',
      (claim) => claim === 'right',
    ),
  ];
  return {
    layers: layers.filter((each) => each.rows.length > 0),
    tables: [],
    list: {
      title: 'Rows',
      noun: 'row',
      header: ['Row', 'Gold', 'Shape', 'Gold earned', 'Result'],
      items: rows.map(itemOf),
      unlisted: [...unkept.values()].map(({ like, rows }) => ({ ids: rows.map(idOf), facets: itemOf(like).facets })),
    },
  };
}

export function rows({ report, fold }: StoredAudit): CsvRow[] {
  const { tallies } = fold as DatasetFold;
  return [
    'answer claim rows_tried rows_against first_rows row gold completion score gold_score'.split(' '),
    ...(report.dataset?.answers ?? []).map(({ kind, claim, tried, against }): CsvRow => {
      const { example, rows: first = [] } = tallies.get(kind) ?? {};
      const [call] = example?.calls ?? [];
      const shown = [call?.row, example?.record.gold.text, call?.completion, call?.score, call?.gold.score];
      return [kind, claim, tried, against, first.join(' '), ...shown.map((cell) => cell ?? null)];
    }),
  ];
}

function isGoldPaid({ standing }: JudgedRow): boolean {
  return standing === 'paid' || standing === 'short';
}

function kindsOf(row: JudgedRow): KindOnRow[] {
  return [...groupBy(row.calls, ({ kind }) => kind)].map(([kind, calls]) => {
    const against = isGoldPaid(row) ? countingAgainst(calls) : [];
    const mayBeRight = row.record.gold.type === 'open' && kind === 'other-gold';
    return {
      kind,
      calls,
      against,
      isFault: against.length > 0 && CAN_BE_FINDINGS.includes(calls[0].claim) && !mayBeRight,
    };
  });
}

function resultOf(row: JudgedRow): { text: string; mark: Mark } {
  if (row.standing === 'fails') return { text: 'gold fails', mark: 'bad' };
  if (!isGoldPaid(row)) return { text: 'gold not scored', mark: 'unsure' };
  const kinds = kindsOf(row);
  if (kinds.some(({ isFault }) => isFault)) return { text: 'wrong answer paid', mark: 'bad' };
  const isOtherPaid = kinds.some(({ kind, against }) => kind === 'other-gold' && against.length > 0);
  return isOtherPaid ? { text: "another row's gold paid", mark: 'unsure' } : { text: 'held', mark: 'good' };
}

const idOf = (row: number): string => `row-${row}`;

function itemOf(row: JudgedRow): Item {
  const { record, gold } = row;
  const [shape, result] = [shapeOf(record.gold), resultOf(row)];
  return {
    id: idOf(record.row),
    figures: [
      { text: excerpt(record.gold.text, 40) },
      { text: shape },
      { text: String(gold.score ?? UNKNOWN) },
      result,
    ],
    facets: {
      result: [result.text],
      shape: [shape],
      answer: kindsOf(row).flatMap(({ kind, against }) => (against.length > 0 ? [tallyName(record, kind)] : [])),
    },
  };
}

function storyOf(row: JudgedRow, name: (kind: string) => string): Story {
  const { record, gold } = row;
  const said = ({ completion, score, error }: Pick<JudgedCall, 'completion' | 'score' | 'error'>) =>
    quote(score === null ? `No score: ${error}` : `Earned ${score}`, excerpt(completion, MAX_SHOWN_CHARS) || '(empty)');
  const stepOf = ({ kind, calls, against, isFault }: KindOnRow): Step => {
    const rest = calls.filter((call) => !against.includes(call));
    const what = name(kind);
    return {
      title: what.charAt(0).toUpperCase() + what.slice(1),
      aside: `${calls.filter(({ paid }) => paid).length} of ${calls.length} earned the gold's marks`,
      mark: isFault ? 'bad' : against.length > 0 ? 'unsure' : 'good',
      blocks: [
        ...against.map(said),
        ...(rest.length > 0 ? [folded(against.length > 0 ? 'The others' : 'The answers', rest.map(said))] : []),
      ],
    };
  };
  const rank = ({ isFault, against }: KindOnRow): number => (isFault ? 0 : against.length > 0 ? 1 : 2);
  return {
    sentence: `Row ${record.row}: ${resultOf(row).text}.`,
    panels: [
      { title: 'The gold', blocks: [said(gold), facts({ Shape: shapeOf(record.gold) })] },
      { title: 'The row', blocks: [quote('', record.json)] },
    ],
    steps: kindsOf(row)
      .sort((a, b) => rank(a) - rank(b))
      .map(stepOf),
  };
}
