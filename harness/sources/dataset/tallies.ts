// Counts the rows on which something happened, and keeps the first example of it.
import { groupBy } from '../../base/maps.js';
import { type Call, type Count, ROWS_NAMED, type RowRecord } from './types.js';
import { resemblanceOf } from './values/number.js';

/** A user's kind of answer could give every row a label of its own. */
const MAX_LABELS = 200;

export type Compared = Call & { gold: Call };

export class AnswerTally implements Count {
  count = 0;
  tried = 0;
  /** A row may have several on which it happened. */
  calls = 0;
  readonly rows: number[] = [];
  example?: { record: RowRecord; calls: [Compared, ...Compared[]] };
  /** Up to three of the different golds on which it happened. */
  readonly golds = new Set<string>();
  /** The kinds of answer that its values resemble. `undefined` stands for a value that resembles none. */
  readonly resembling = new Set<string | undefined>();
  readonly labels = new Map<string, AnswerTally>();

  add(record: RowRecord, calls: Compared[]): void {
    this.tried += 1;
    if (calls.length === 0) return;
    this.count += 1;
    this.calls += calls.length;
    if (this.rows.length < ROWS_NAMED || record.row < (this.rows.at(-1) as number)) {
      this.rows.push(record.row);
      this.rows.sort((a, b) => a - b).splice(ROWS_NAMED);
    }
    if (this.golds.size < 3) this.golds.add(record.gold.text);
    for (const { value = '' } of this.resembling.has(undefined) ? [] : calls) {
      this.resembling.add(resemblanceOf(record.gold.text, value));
    }
    // The shortest row makes the clearest example.
    if (!this.example || record.json.length < this.example.record.json.length) {
      this.example = { record, calls: calls as [Compared, ...Compared[]] };
    }
  }

  /** The labels on which it happened, the most frequent first. */
  worst(): [label: string, AnswerTally][] {
    return [...this.labels].filter(([, { count }]) => count > 0).sort((a, b) => b[1].count - a[1].count);
  }

  examples(): NonNullable<AnswerTally['example']>[] {
    return [this, ...this.labels.values()].flatMap(({ example }) => example ?? []);
  }
}

export class Tallies extends Map<string, AnswerTally> {
  /** The last row that became the example of any tally. */
  newestExample?: RowRecord;

  /** `against` are those of the row's calls on which it happened. With `all`, each label is also counted apart. */
  add(name: string, record: RowRecord, against: Compared[], all: Compared[] = []): void {
    const tally = this.get(name) ?? new AnswerTally();
    this.set(name, tally);
    tally.add(record, against);
    for (const [label, own] of groupBy(all, (call) => call.label)) {
      if (label === undefined) continue;
      if (!tally.labels.has(label) && tally.labels.size < MAX_LABELS) tally.labels.set(label, new AnswerTally());
      tally.labels.get(label)?.add(
        record,
        own.filter((call) => against.includes(call)),
      );
    }
    if (against.length > 0 && tally.examples().some((example) => example.record === record))
      this.newestExample = record;
  }
}
