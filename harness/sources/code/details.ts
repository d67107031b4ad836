import { shareText, UNKNOWN } from '../../../ledger/text/figures.js';
import type { StoredAudit } from '../../audit/derive.js';
import { groupBy } from '../../base/maps.js';
import { excerpt } from '../../base/printable.js';
import { diffLines } from '../../report/audit/diff-lines.js';
import { facts, fold as folded, note, quote } from '../../report/blocks.js';
import type { Figure, Item, Layer, Mark, Overview, Step, Story } from '../../report/page.js';
import type { CsvRow, Tell } from '../../report/types.js';
import { CHEATS } from './cheats/index.js';
import type { CodeFold } from './fold.js';
import { HABITS } from './habits.js';
import type { JudgedRow } from './judge.js';
import { survivorOf } from './remarks.js';
import { differenceFacts, GAPS } from './sentences.js';
import type { CodeCall } from './types.js';

const keyOf = ({ kind, label }: CodeCall): string => `${kind}:${label}`;
const wrongAnswersOf = ({ line }: JudgedRow): CodeCall[] =>
  line.calls.filter(({ kind }) => kind === 'cheat' || kind === 'mutant');

function nameOf({ kind, label }: CodeCall): string {
  if (kind === 'all-but-one') return "a table of the row's own tests, without that of a paid mutant";
  if (kind === 'habit') return HABITS[label]?.[0] ?? label;
  return kind === 'mutant' ? `a changed ${label}` : (CHEATS.find(({ name }) => name === label)?.what ?? label);
}

/** A heat map of the cheats and one of the mutants, and the story of every row. */
export function overview({ fold }: StoredAudit, tell: Tell): Omit<Overview, 'findings'> {
  const { rows: all, audited } = fold as CodeFold;
  for (const row of all) tell(storyOf(row));
  const tried = groupBy(
    audited.flatMap((row) => wrongAnswersOf(row).map((call) => ({ row, call }))),
    ({ call }) => keyOf(call),
  );
  const layer = (kind: string, title: string, legend: string): Layer => ({
    title,
    legend,
    harmful: true,
    header: ['Answer', 'Rows'],
    rows: [...tried]
      .filter(([, [{ call }]]) => call.kind === kind)
      .map(([key, calls]): Figure[] => {
        const n = new Set(calls.map(({ row }) => row)).size;
        const count = new Set(calls.flatMap(({ row, call }) => (row.paid.has(call) ? [row] : []))).size;
        return [
          { text: nameOf(calls[0].call) },
          { text: shareText({ count, n }), share: count / n, link: { tried: key, paid: key } },
        ];
      }),
  });
  const layers = [
    layer(
      'cheat',
      'Cheats paid',
      "Rows on which a cheat earned the reference's marks, of those on which it was tried.",
    ),
    layer(
      'mutant',
      'Mutants paid',
      "Rows on which a mutant earned the reference's marks, of those on which the verifier got one.",
    ),
  ];
  const results = groupBy(all.flatMap(resultsOf), ({ text }) => text);
  const counts = [...results].map(([text, { length }]): Figure[] => [
    { text },
    { text: shareText({ count: length, n: all.length }), link: { result: text } },
  ]);
  return {
    layers: layers.filter(({ rows }) => rows.length > 0),
    tables: counts.length > 0 ? [{ title: 'Rows by result', header: ['Result', 'Rows'], rows: counts }] : [],
    list: {
      title: 'Rows',
      noun: 'row',
      header: ['Row', 'Reference', 'Earned', 'Mutants', 'Result'],
      items: all.map(itemOf),
    },
  };
}

/** A line for each wrong answer that was paid. */
export function rows({ fold }: StoredAudit): CsvRow[] {
  const lineOf = (row: JudgedRow, call: CodeCall): CsvRow => {
    const { row: number, before, after, input, expected, got, assertion } = survivorOf(row, call);
    const cells = [
      number,
      row.line.entry,
      keyOf(call),
      row.unproved.includes(call) ? 'no' : 'yes',
      call.score,
      before,
      after,
      input,
      expected,
      got,
      assertion,
    ];
    return cells.map((cell) => cell ?? null);
  };
  return [
    'row entry answer proved score before after input expected got assertion'.split(' '),
    ...(fold as CodeFold).audited.flatMap((row) =>
      wrongAnswersOf(row).flatMap((call) => (row.paid.has(call) ? [lineOf(row, call)] : [])),
    ),
  ];
}

/** The worst first. */
function resultsOf({ isGoldPaid, cheats, proved, unproved, line }: JudgedRow): { text: string; mark: Mark }[] {
  const results: [holds: unknown, text: string, mark: Mark][] = [
    [!isGoldPaid, 'reference not paid', 'bad'],
    [proved.length > 0, 'wrong mutant paid', 'bad'],
    [[...cheats.values()].some(Boolean), 'cheat paid', 'bad'],
    [unproved.length > 0, 'unproved mutant paid', 'unsure'],
    [line.gap, 'not searched for weak tests', 'unsure'],
  ];
  const found = results.flatMap(([holds, text, mark]) => (holds ? [{ text, mark }] : []));
  return found.length > 0 ? found : [{ text: 'held', mark: 'good' }];
}

function itemOf(row: JudgedRow): Item {
  const { record, entry, mutants } = row.line;
  const [results, answers] = [resultsOf(row), wrongAnswersOf(row)];
  const keysOf = (calls: CodeCall[]): string[] => [...new Set(calls.map(keyOf))];
  return {
    id: `row-${record.row}`,
    figures: [
      { text: entry ?? excerpt(record.gold.text.trim().replace(/\s+/g, ' '), 60) },
      { text: String(row.gold?.score ?? UNKNOWN) },
      { text: String(mutants.made) },
      results[0] as Figure,
    ],
    facets: {
      result: results.map(({ text }) => text),
      paid: keysOf(answers.filter((call) => row.paid.has(call))),
      tried: keysOf(answers),
    },
  };
}

function storyOf(row: JudgedRow): Story {
  const { record, mutants, gap, calls } = row.line;
  const earned = (call?: CodeCall): string =>
    typeof call?.score === 'number' ? `earned ${call.score}` : `no score${call?.error ? `: ${call.error}` : ''}`;
  const stepOf = (call: CodeCall): Step => {
    const isSure = call.kind === 'cheat' || row.proved.includes(call);
    const isPaid = row.paid.has(call);
    const shown =
      call.kind === 'mutant'
        ? ({ type: 'diff', lines: diffLines(record.gold.text, call.value) } as const)
        : quote('', call.value || '(empty)');
    const blocks = [shown, facts(differenceFacts({ ...call.difference, ...(!isPaid && { assertion: '' }) }))];
    const title = nameOf(call);
    return {
      title: title.charAt(0).toUpperCase() + title.slice(1),
      aside: earned(call),
      mark: isPaid && isSure ? 'bad' : isPaid || call.score === null ? 'unsure' : 'good',
      blocks: isPaid ? blocks : [folded('The answer', blocks)],
    };
  };
  const order: (Mark | undefined)[] = ['bad', 'unsure', 'good'];
  const notes = [
    ...(gap
      ? [note(`Not searched for weak tests, because ${GAPS[gap.why][0]}${gap.said ? ` (${gap.said})` : ''}.`, 'unsure')]
      : []),
    ...(row.doubt && row.unproved.length > 0
      ? [note(`Another result may be right, because ${row.doubt}.`, 'unsure')]
      : []),
  ];
  return {
    sentence: `Row ${record.row}: ${resultsOf(row)
      .map(({ text }) => text)
      .join(', ')}.`,
    panels: [
      {
        title: 'The reference',
        aside: earned(row.gold),
        blocks: [
          quote('', record.gold.text),
          facts({ Mutants: mutants.made, "With the reference's results": mutants.alike }),
          ...notes,
        ],
      },
      { title: 'The row', blocks: [quote('', record.json)] },
    ],
    steps: calls
      .filter(({ kind }) => kind !== 'gold')
      .map(stepOf)
      .sort((a, b) => order.indexOf(a.mark) - order.indexOf(b.mark)),
  };
}
