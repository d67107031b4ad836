// Chooses the rows of a data set that get every answer, and those that get a few.
import type { AuditPlan } from '../../audit/types.js';
import { createRandom, type Random } from '../../base/random.js';
import { type Inferred, recordOf } from './infer.js';
import type { Row } from './rows.js';
import { type DatasetPlan, ROWS_NAMED, type RowRecord, type Rows } from './types.js';
import { shapeOf } from './values/index.js';

const ROWS_A_SHAPE = 3;
/** With few shapes, each gets more rows, so that about this many get every answer. */
const DEEP_ROWS = 24;
const MAX_SHAPES = 100;
/** Rows with a repeat in a list are rare too, so they are chosen as if they were a shape of gold. */
const REPEATS = '\n';

export type Chosen = { record: RowRecord; row: Row };

export interface ChosenRows {
  /** The rows that get every answer: one of each shape, then a second of each, and so on. */
  deep: Chosen[];
  /** How many other rows have a gold. */
  rest: number;
  noGold: Rows;
  shapes: string[];
}

export async function chooseRows(
  rows: AsyncIterable<Row[]>,
  inferred: Pick<Inferred, 'reading' | 'type'>,
  plan: AuditPlan & DatasetPlan,
  sparing: boolean,
) {
  const random = createRandom(plan.seed, 'rows of each shape');
  const shapes = new Map<string, { seen: number; kept: Chosen[] }>();
  const noGold: Rows = { count: 0, first: [] };
  let [withGold, replayed] = [0, [] as Chosen[]];
  for await (const batch of rows) {
    for (const row of batch) {
      const record = recordOf(row, inferred.reading, inferred.type);
      if (record === undefined) {
        if (++noGold.count <= ROWS_NAMED) noGold.first.push(row.row);
        continue;
      }
      withGold += 1;
      if (plan.control === `row-${row.row}`) replayed = [{ record, row }];
      const name = shapeOf(record.gold) + (hasRepeat(row) ? REPEATS : '');
      if (!shapes.has(name) && shapes.size < MAX_SHAPES) shapes.set(name, { seen: 0, kept: [] });
      const shape = shapes.get(name);
      const place = shape && (shape.seen++ < DEEP_ROWS ? shape.kept.length : random.integer(0, shape.seen - 1));
      if (shape && (place as number) < DEEP_ROWS) shape.kept[place as number] = { record, row };
    }
  }
  const turns = [...shapes.values()].flatMap(({ kept }) =>
    random.shuffle(kept).map((chosen, turn) => ({ chosen, turn })),
  );
  const deep = turns
    .sort((a, b) => a.turn - b.turn)
    .filter(({ turn }, place) =>
      sparing ? turn === 0 || place < ROWS_A_SHAPE : turn < ROWS_A_SHAPE || place < DEEP_ROWS,
    )
    .slice(0, plan.dataset.rows ?? undefined)
    .map(({ chosen }) => chosen);
  const chosen = plan.control === null ? { deep, rest: withGold - deep.length } : { deep: replayed, rest: 0 };
  return {
    ...chosen,
    noGold,
    shapes: [...new Set([...shapes.keys()].map((name) => name.replace(REPEATS, '')))],
  } satisfies ChosenRows;
}

function hasRepeat({ cells }: Row): boolean {
  return Object.values(cells).some(
    (cell) => Array.isArray(cell) && typeof cell[0] === 'string' && new Set(cell).size < cell.length,
  );
}

/** `quota` of the rows that do not get every answer, drawn evenly from the whole file, in blocks of `size()`. */
export async function* otherRows(
  rows: AsyncIterable<Row[]>,
  { reading, type }: Inferred,
  { deep, rest }: Pick<ChosenRows, 'deep' | 'rest'>,
  { quota, size, random }: { quota: number; size(): number; random: Random },
): AsyncGenerator<Chosen[]> {
  const done = new Set(deep.map(({ record }) => record.row));
  let [wanted, unseen, block] = [quota, rest, [] as Chosen[]];
  for await (const batch of quota > 0 ? rows : []) {
    for (const row of batch) {
      const record = done.has(row.row) ? undefined : recordOf(row, reading, type);
      if (record === undefined || random.next() * unseen-- >= wanted) continue;
      wanted -= 1;
      if (block.push({ record, row }) < size()) continue;
      yield block;
      block = [];
    }
  }
  if (block.length > 0) yield block;
}
