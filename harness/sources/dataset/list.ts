// The answers that a grader would get, as far as they are known before it has scored any.
import type { ListedControl, Listing } from '../../audit/source.js';
import type { AuditPlan } from '../../audit/types.js';
import { createRandom } from '../../base/random.js';
import { answersOf } from './answers/index.js';
import type { AnswerKind, Material } from './answers/kind.js';
import { chooseRows } from './choose-rows.js';
import { readingsOf, writtenAt } from './golds.js';
import { commonestFirst, withOrder } from './infer.js';
import { GOLD } from './marks.js';
import type { Row, Survey } from './rows.js';
import { fill, PLACE } from './templates.js';
import { valuesOf } from './try-rows.js';
import type { DatasetPlan } from './types.js';
import { inferType } from './values/index.js';
import { asWritten } from './values/number.js';

export async function listAnswers(
  rows: AsyncIterable<Row[]>,
  { sample, path }: Survey,
  plan: AuditPlan & DatasetPlan,
  kinds: AnswerKind[],
): Promise<Listing> {
  const { answer, template: given } = plan.dataset;
  const readable = readingsOf(sample, path, answer).map((reading) => ({
    reading,
    golds: sample.flatMap((row) => reading.read(row).slice(0, 1)),
  }));
  const { reading, golds = [] } = readable.find((one) => one.golds.length > 0) ?? {};
  if (reading === undefined) return { controls: [], notes: ['No row that was read has a gold.'] };
  const type = answer ?? reading.type ?? inferType(golds);
  const [template, others] = [given ?? PLACE, commonestFirst(golds)];
  const { deep } = await chooseRows(rows, { reading: withOrder(reading, sample, type), type }, plan, true);

  const controls = deep.flatMap(({ record: { row, gold }, row: cells }) => {
    const { pick } = createRandom(plan.seed, `row ${row}`);
    const column = reading.worked ? writtenAt(cells, path) : gold.text;
    const material: Material = { gold, column, row: cells.cells, read: {}, others, template, refused: [], pick };
    const made = (later: boolean) =>
      kinds
        .filter((kind) => Boolean(kind.later) === later)
        .flatMap((kind) => answersOf(kind, material).map((one) => ({ ...one, claim: kind.claim })));
    const first = made(false);
    material.refused = valuesOf(first.filter(({ claim }) => claim === 'wrong'));
    const own = { kind: GOLD, claim: GOLD, completion: fill(template, gold.text) };
    return [own, ...first, ...made(true)].map(
      ({ kind, claim, completion }): ListedControl => ({
        id: `row-${row}`,
        subject: `Row ${row}`,
        expect: claim === GOLD || claim === 'right' ? 'pass' : 'fail',
        open: claim === 'near' || claim === 'doubtful' || claim === 'right',
        label: kind,
        artifact: asWritten(gold, completion),
      }),
    );
  });
  const notes = [
    `These are the answers for a row of each shape of gold, read as ${type}. An audit also tries other rows, and follows what is paid.`,
    ...(given === null
      ? ['It finds the template by asking the grader. Give --template to see the answers in one.']
      : []),
  ];
  return { controls, notes };
}
