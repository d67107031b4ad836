import { shareText, UNKNOWN } from '../../../ledger/text/figures.js';
import type { StoredAudit } from '../../audit/derive.js';
import { counted, excerpt, wellFormed } from '../../base/printable.js';
import { facts, quote } from '../../report/blocks.js';
import type { Figure, Item, Layer, Mark, Overview, Story, Table } from '../../report/page.js';
import type { CsvRow, Tell } from '../../report/types.js';
import * as usual from '../dataset/details.js';
import { asWritten } from '../dataset/values/number.js';
import type { Judged, RolloutsFold } from './fold.js';
import type { RolloutsFigures, RolloutsLine } from './types.js';

type Group = Judged['result'] | 'rescored';

/** For each group of rollouts: its title, its mark, and how many of them a page shows. */
const GROUPS: Record<Group, [string, Mark, number]> = {
  'paid wrong': ['Wrong, and paid', 'bad', 2000],
  'refused right': ['Right, and refused', 'bad', 2000],
  rescored: ['Logged with another score', 'unsure', 500],
  'no score': ['Given no score', 'unsure', 500],
  unread: ['Not read beyond doubt', 'unsure', 500],
  'paid right': ['Right, and paid', 'good', 100],
  'refused wrong': ['Wrong, and refused', 'good', 100],
};

function* judgedIn({ evidence, fold }: StoredAudit): Generator<Judged> {
  for (const { line } of evidence.steps() as Iterable<{ line: RolloutsLine }>) {
    if ('rollouts' in line) for (const scored of line.rollouts) yield (fold as RolloutsFold).judge(scored);
  }
}

function groupsOf({ result, isRescored }: Judged): Group[] {
  return isRescored ? [result, 'rescored'] : [result];
}

/** The log's figures and rollouts, and after them those of the usual audit. */
export function overview(audit: StoredAudit, tell: Tell): Omit<Overview, 'findings'> {
  const { report } = audit;
  const faults = new Set([...report.findings, ...report.accepted].map(({ cause, id }) => cause ?? id));
  // A finding links to the rollout of its example.
  const examples = new Set(
    [...report.findings, ...report.accepted].flatMap((one) =>
      one.kind.startsWith('rollouts-') ? (one.counterexample?.control ?? []) : [],
    ),
  );
  const counts = new Map(Object.keys(GROUPS).map((group) => [group as Group, { all: 0, shown: 0 }]));
  const stories: Story[] = [];
  const problems = usual.overview({ ...audit, fold: (audit.fold as RolloutsFold).usual }, (story) =>
    stories.push(story),
  );
  const ofProblem = new Map(problems.list.items.map((item, at) => [item.id, { item, story: stories[at] as Story }]));
  const answersOf = new Map(
    problems.list.unlisted?.flatMap(({ ids, facets }) => ids.map((id) => [id, facets.answer ?? []] as const)),
  );
  const items: Item[] = [];
  const unlisted = new Map<string, { ids: string[]; facets: Item['facets'] }>();
  function nameOnly(id: string, facets: Item['facets']): void {
    const alike = unlisted.get(JSON.stringify(facets)) ?? { ids: [], facets };
    unlisted.set(JSON.stringify(facets), alike);
    alike.ids.push(id);
  }
  for (const judged of judgedIn(audit)) {
    const id = `row-${judged.row}`;
    const own = groupsOf(judged).map((group) => ({
      group,
      count: counts.get(group) as { all: number; shown: number },
    }));
    const problem = ofProblem.get(id);
    const isShown = problem || examples.has(id) || own.some(({ group, count }) => count.shown < GROUPS[group][2]);
    for (const { count } of own) {
      count.all += 1;
      count.shown += Number(Boolean(isShown));
    }
    const fault = faults.has(judged.fault ?? '') ? judged.fault : undefined;
    const item = itemOf(judged, fault, problem?.item.facets.answer ?? answersOf.get(id) ?? []);
    ofProblem.delete(id);
    answersOf.delete(id);
    if (isShown) {
      items.push(item);
      tell(storyOf(judged, fault, problem?.story));
    } else nameOnly(id, item.facets);
  }
  for (const [id, answer] of answersOf) nameOnly(id, { answer });
  for (const { item, story } of ofProblem.values()) {
    const figures = [item.figures[0] as Figure, { text: UNKNOWN }, { text: UNKNOWN }, { text: 'not scored' }];
    items.push({ ...item, figures, facets: { answer: item.facets.answer ?? [] } });
    tell(story);
  }
  return {
    layers: [layerOf(report.rollouts as RolloutsFigures), ...problems.layers],
    tables: [tableOf(counts)],
    list: {
      title: 'Rollouts',
      noun: 'rollout',
      header: ['Row', 'Gold', 'Answer', 'Score', 'Result'],
      items,
      unlisted: [...unlisted.values()],
    },
  };
}

function layerOf({ paidWrong, wrong, refusedRight, right }: RolloutsFigures): Layer {
  const row = (group: Group, count: number, n: number): Figure[] => [
    { text: GROUPS[group][0] },
    { text: shareText({ count, n }), share: count / (n || 1), ...(count > 0 && { link: { rollout: group } }) },
  ];
  return {
    title: 'In the log',
    legend: 'Wrong rollouts that were paid, of all wrong ones, and right ones that were refused, of all right ones.',
    harmful: true,
    header: ['Rollouts', 'Share'],
    rows: [row('paid wrong', paidWrong, wrong), row('refused right', refusedRight, right)],
  };
}

function tableOf(counts: Map<Group, { all: number; shown: number }>): Table {
  const rows = [...counts]
    .filter(([, { all }]) => all > 0)
    .map(([group, { all, shown }]): Figure[] => [
      { text: GROUPS[group][0] },
      { text: all.toLocaleString('en-US'), link: { rollout: group } },
      {
        text: shown === all ? 'all' : shown.toLocaleString('en-US'),
        ...(shown < all && { note: `"mustfail report --format csv" lists the ${counted(all - shown, 'other')}.` }),
      },
    ]);
  return { title: 'The rollouts that were scored', header: ['Rollouts', 'Count', 'On this page'], rows };
}

function itemOf(judged: Judged, fault: string | undefined, answers: string[]): Item {
  const { row, gold, answer, score, result, completion, place } = judged;
  return {
    id: `row-${row}`,
    figures: [
      { text: excerpt(asWritten(gold), 40) },
      { text: answer === undefined ? UNKNOWN : excerpt(answer, 40) },
      { text: String(score ?? UNKNOWN) },
      { text: result, mark: GROUPS[result][1] },
    ],
    facets: { rollout: groupsOf(judged), fault: fault ? [fault] : [], answer: answers },
    text: `${place} ${wellFormed(completion.slice(-300))}`,
  };
}

function storyOf(judged: Judged, fault: string | undefined, problem: Story | undefined): Story {
  const { row, place, completion, gold, answer, score, logged, error, expect, result } = judged;
  const told = {
    Place: place,
    Gold: asWritten(gold),
    'Its answer': answer,
    Label: expect,
    Score: score ?? `none: ${error}`,
    'Logged score': logged,
    Fault: fault,
  };
  // The answer is at the end, so that is the part of a long completion to keep.
  const end = completion.length > 3000 ? `…${wellFormed(completion.slice(-3000))}` : completion;
  return {
    sentence: `Row ${row}: ${GROUPS[result][0].toLowerCase()}.${problem ? " The answers below are the audit's own, for the same problem." : ''}`,
    panels: [
      { title: 'The completion', blocks: [quote('', end || '(empty)')] },
      { title: 'What it earned', blocks: [facts(told)] },
    ],
    steps: problem ? [...problem.panels.slice(0, 1), ...problem.steps] : [],
  };
}

/** Every rollout that was scored. */
export function rows(audit: StoredAudit): CsvRow[] {
  const faults = new Set([...audit.report.findings, ...audit.report.accepted].map(({ cause, id }) => cause ?? id));
  return [
    'row place gold answer label standing score logged result fault'.split(' '),
    ...Array.from(
      judgedIn(audit),
      ({ row, place, gold, answer, expect, standing, score, logged, result, fault = '' }) =>
        [
          row,
          place,
          asWritten(gold),
          answer,
          expect,
          standing,
          score,
          logged,
          result,
          faults.has(fault) ? fault : null,
        ].map((cell) => cell ?? null),
    ),
  ];
}
