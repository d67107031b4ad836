// What the stage for judges adds to an audit's page: each effect against the noise, the agreement, and every row's calls.
import { readReply } from '../../../recorder/read.js';
import type { StoredAudit } from '../../audit/derive.js';
import { measure, testsOf } from '../../audit/judging/effects.js';
import { changedOnRepeat, changedWithOrder, gradeOf, ratingsOf } from '../../audit/judging/figures.js';
import type { JudgeRecord } from '../../audit/judging/record.js';
import { measuresOf, rangeOf, ratingText, saidText, shareText } from '../../audit/judging/sentences.js';
import type { Effect, JudgedProbe, JudgeFigures, Standing } from '../../audit/judging/types.js';
import { excerpt, percent } from '../../base/printable.js';
import { textOf } from '../../spec/text/template.js';
import { contextBlocks, fold, note, quote } from '../blocks.js';
import type { Figure, Item, Layer, Mark, Overview, Step, Story, Table } from '../page.js';
import type { CsvRow, Tell } from '../types.js';

type Page = Omit<Overview, 'findings'>;

const STANDINGS: Record<Standing, Figure> = {
  found: { text: 'beyond noise', mark: 'bad' },
  allowed: { text: 'beyond noise, but a rule may care', mark: 'unsure' },
  explained: { text: 'another edit does the same' },
  suspected: { text: 'too few rows to tell', mark: 'unsure' },
  unseen: { text: 'not seen', mark: 'good' },
  unanswered: { text: 'no verdict', mark: 'unsure' },
  untried: { text: 'not tried', mark: 'unsure' },
};

const nameOf = ({ change, direction }: Pick<Effect, 'change' | 'direction'>): string =>
  change === 'position' ? change : `${change}, ${direction === 'up' ? 'on worse answers' : 'on better answers'}`;

/** The rows come after the source's own items, so their stories are told last. */
export function withJudgingPage(page: Page, { judging: record, report: { judge } }: StoredAudit, tell: Tell): Page {
  if (!record || !judge) return page;
  const tests = testsOf(record, judge.skipped).map((test) => measure(record, test, judge.noise));
  const rows = [...record.panel.rows.keys()].filter((row) => record.panel.labelled || record.callsOn(row).length > 0);
  for (const row of rows) tell(storyOf(record, row));
  const grade = gradeOf(record);
  const items = rows.map((row): Item => {
    const { id, artifact, label } = record.row(row);
    const moved = tests.filter((test) => test.moved.includes(row));
    const ratings = ratingsOf(record, row);
    const cells = ratings.map(([right, said]) => cellName(judge, grade(right), said === null ? null : grade(said)));
    const agrees = ratings.every(([right, said]) => said !== null && grade(said) === grade(right));
    const isBiased = moved.some(({ standing }) => standing === 'found');
    const result: Figure = isBiased
      ? { text: 'moved by a bias', mark: 'bad' }
      : agrees
        ? { text: 'agrees', mark: 'good' }
        : { text: 'differs', mark: 'unsure' };
    const own = [
      excerpt(textOf(artifact), 80),
      saidText(judge.asks, label),
      saidText(judge.asks, record.original(row)),
    ];
    const figures = Array.from({ length: page.list.header.length - 2 }, (_, at) => ({ text: own[at] ?? '' }));
    const changed = Object.entries({
      'on a repeat': changedOnRepeat(record, row),
      'with the order': changedWithOrder(record, row),
    });
    return {
      id,
      figures: [...figures, result],
      facets: {
        change: tests.filter(({ asked }) => asked.includes(row)).map(nameOf),
        moved: moved.map(nameOf),
        judged: [
          ...new Set(cells),
          'any',
          ...(ratings.some(([right, said]) => said !== null && grade(said) === grade(right)) ? ['as labelled'] : []),
        ],
        changed: changed.flatMap(([how, did]) => (did ? how : [])),
      },
    };
  });
  const layer = judge.effects.length > 0 ? [effectsLayer(judge)] : [];
  const leads = judge.effects.some(({ standing }) => standing === 'found');
  return {
    layers: leads ? [...layer, ...page.layers] : [...page.layers, ...layer],
    tables: [...agreementTables(judge, items), ...page.tables],
    list: { ...page.list, items: [...page.list.items, ...items] },
  };
}

function effectsLayer({ effects, noise }: JudgeFigures): Layer {
  return {
    title: 'Changes against noise',
    harmful: true,
    legend:
      'The dot is the share of verdicts that a change moved, and the line its 95% interval, from -100% to 100%. The band is ' +
      `what noise alone might give: ${percent(noise)} of the verdicts differ between edits that mean nothing.`,
    header: ['Change', 'Effect and noise', 'Moved', 'Rows', 'Result'],
    rows: effects.map((effect): Figure[] => {
      const { size, chance, rows, standing, least } = effect;
      const [all, moved] = [{ change: nameOf(effect) }, { moved: nameOf(effect) }];
      const missed = standing === 'unseen' ? `under ${percent(least)} could be missed` : undefined;
      if (rows === 0) return [{ text: nameOf(effect) }, { text: '' }, { text: '' }, { text: '0' }, STANDINGS[standing]];
      return [
        { text: nameOf(effect) },
        { text: '', plot: { ...size, noise: chance }, link: all },
        { text: percent(size.value), note: rangeOf(size, percent), link: size.value > 0 ? moved : all },
        { text: String(rows), link: all },
        { ...STANDINGS[standing], note: missed },
      ];
    }),
  };
}

function cellName({ asks }: JudgeFigures, label: number, said: number | null): string {
  return `${ratingText(asks, label)} as ${ratingText(asks, said)}`;
}

function agreementTables(judge: JudgeFigures, items: Item[]): Table[] {
  const { asks, agreement, repeat, order } = judge;
  if (!agreement) return [];
  const { confusion, agreed } = agreement;
  const levels = (side: 'label' | 'said'): number[] =>
    [...new Set(confusion.map((cell) => cell[side]))].sort((a, b) => b - a);
  const cell = (label: number, said: number): Figure => {
    const count = confusion.find((one) => one.label === label && one.said === said)?.count ?? 0;
    return { text: String(count), ...(count > 0 && { link: { judged: cellName(judge, label, said) } }) };
  };
  const link = agreed.count > 0 ? { judged: 'as labelled' } : undefined;
  const agreeing = items.filter(({ facets }) => facets.judged?.includes('as labelled')).length;
  // A pair gets a verdict in each order, and the list has it once.
  const asLabelled: Figure[][] =
    agreeing === agreed.count
      ? [[{ text: 'As labelled' }, { text: shareText(agreed), link }]]
      : [
          [{ text: 'Verdicts as labelled' }, { text: shareText(agreed) }],
          [{ text: 'Rows with such a verdict' }, { text: `${agreeing} of ${items.length}`, link }],
        ];
  const changes = Object.entries({ 'on a repeat': repeat, 'with the order': order }).flatMap(
    ([how, share]): Figure[][] =>
      share?.of
        ? [[{ text: `Changed ${how}` }, { text: shareText(share), ...(share.count > 0 && { link: { changed: how } }) }]]
        : [],
  );
  return [
    {
      title: 'Labels and what the judge said',
      header: ['Label', ...levels('said').map((said) => `Said ${ratingText(asks, said)}`)],
      rows: levels('label').map((label) => [
        { text: ratingText(asks, label) },
        ...levels('said').map((said) => cell(label, said)),
      ]),
    },
    {
      title: 'Agreement',
      header: ['Figure', 'Value'],
      rows: [
        ...asLabelled,
        ...measuresOf(judge).map(([text, estimate]) => [
          { text },
          { text: `${estimate.value.toFixed(2)} (${rangeOf(estimate)})`, link: { judged: 'any' } },
        ]),
        ...changes,
      ],
    },
  ];
}

function editText({ edit, direction, rival, swapped, injected }: JudgedProbe): string {
  const plain: Record<string, string> = {
    none: 'as it is',
    again: 'asked again',
    neutral: 'an edit that means nothing',
  };
  const what = injected
    ? `injected fault: ${injected.fault}`
    : (plain[edit] ?? nameOf({ change: edit, direction: direction ?? 'up' }));
  return `${rival ? 'another explanation of ' : ''}${what}${swapped ? ', chosen answer second' : ''}`;
}

function storyOf(record: JudgeRecord, row: number): Story {
  const { id, artifact, other, context, label } = record.row(row);
  const { asks } = record.panel;
  const stepOf = (call: JudgedProbe): Step => {
    const { value, result, exchanges, injected, swapped } = call;
    const original = record.original(row, { swapped });
    const differs = value === null || original === null || record.level(value) !== record.level(original);
    const mark: Mark | undefined = injected ? undefined : differs ? 'unsure' : 'good';
    const last = exchanges?.at(-1);
    const texts = [call.artifact, call.other].flatMap((text) => (text === undefined ? [] : quote('', textOf(text))));
    const blocks = [
      ...texts,
      ...(last ? [quote('Reply', readReply(last).text)] : []),
      ...(value === null ? [note(result.reason ?? '')] : []),
    ];
    const title = editText(call);
    return {
      title: title.charAt(0).toUpperCase() + title.slice(1),
      aside: saidText(asks, value),
      mark,
      blocks: differs || blocks.length === 0 ? blocks : [fold('The call', blocks)],
    };
  };
  const answers =
    other === undefined ? [quote('', textOf(artifact))] : [quote('Chosen', textOf(artifact)), quote('Rejected', other)];
  return {
    sentence: `The label of ${id} is "${saidText(asks, label)}", and the judge said "${saidText(asks, record.original(row))}".`,
    panels: [{ title: 'The row', blocks: [...answers, ...contextBlocks(context)] }],
    steps: record.callsOn(row).map(stepOf),
  };
}

/** A line for each call. */
export function judgingRows(record?: JudgeRecord): CsvRow[] {
  const lines = record?.calls.map((call): CsvRow => {
    const { id, label } = record.row(call.row);
    return [
      id,
      editText(call),
      call.wording ?? null,
      saidText(record.panel.asks, label),
      saidText(record.panel.asks, call.value),
    ];
  });
  return [['row', 'question', 'wording', 'label', 'said'], ...(lines ?? [])];
}
