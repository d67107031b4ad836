// Derives the findings of a data set's audit from its evidence, a block at a time, so that memory stays flat.

import { modelRemarks } from '../../audit/judging/model-faults.js';
import type { Fold } from '../../audit/source.js';
import type { AuditPlan, Measured, Rate, Stopped } from '../../audit/types.js';
import { MustfailError } from '../../base/error.js';
import { groupBy } from '../../base/maps.js';
import { wilson } from '../../base/wilson.js';
import { storedShapeOf } from '../../migrations/shapes.js';
import { ANSWER_KINDS } from './answers/index.js';
import { GraderInquiry } from './causes.js';
import { accuses, countingAgainst, type JudgedCall, type JudgedRow, judgeRow } from './judge.js';
import { earnsAsMuch, isNearlyPaid, type Marks, marksOf } from './marks.js';
import { remarksOf, withCauses } from './remarks.js';
import { Tallies } from './tallies.js';
import type {
  Call,
  CallsLine,
  Contents,
  DatasetFigures,
  DatasetLine,
  DatasetPlan,
  Reach,
  RowRecord,
  Setup,
} from './types.js';
import { differsFromGold, shapeOf, VALUE_TYPES } from './values/index.js';
import { readNumber } from './values/number.js';
import { createWatched } from './watched.js';

const MAX_FAULTY_ROWS_KEPT = 100;
const MAX_PROBLEMS = 10;

/** Where there are many right answers, another row's gold counts only as a constant, and a list of them not at all. */
export function tallyName({ gold }: RowRecord, kind: string): string {
  return gold.type === 'open' && kind === 'other-gold' ? 'open gold' : kind;
}

/** What the lines so far add up to. */
export class DatasetFold implements Fold<DatasetLine> {
  reach: Reach = { kind: 'function' };
  setup?: Setup;
  marks?: Marks;
  /** The calls by which the template was chosen. */
  inferring: Call[] = [];
  readonly tallies = new Tallies();
  readonly inquiry = new GraderInquiry();
  /** The rows that got every answer, and the first others with a fault, for a page to show. */
  readonly kept: JudgedRow[] = [];
  /** The numbers of the other rows, by how they were treated, each group with one of its rows. */
  readonly unkept = new Map<string, { like: JudgedRow; rows: number[] }>();
  readonly shapes = new Set<string>();
  readonly counts = { calls: 0, audited: 0, deep: 0, longest: 0 };
  /** The share of the gold by which the farthest number that was paid, and the nearest that was not, missed it. */
  readonly tolerance: { paid: number; refused: number | null } = { paid: 0, refused: null };
  /** The calls on wrong answers that are written as plainly as their gold. */
  readonly wellFormed = { calls: 0, errors: 0 };
  readonly claims;
  readonly rates = { falsePass: { wrong: 0, errors: 0, calls: 0 }, falseFail: { wrong: 0, errors: 0, calls: 0 } };
  private proved = true;
  private readonly watched;
  private readonly trials = new Map<number, Call[]>();
  private block: CallsLine[] = [];

  constructor(
    readonly plan: AuditPlan & DatasetPlan,
    readonly contents: Contents,
  ) {
    this.claims = new Map([...ANSWER_KINDS, ...plan.dataset.kinds].map(({ name, claim }) => [name, claim]));
    this.watched = createWatched(contents.path);
  }

  add(line: DatasetLine): void {
    if ('reach' in line) this.reach = line.reach;
    else if ('cut' in line) this.closeBlock(false);
    else if ('setup' in line) {
      this.setup = line.setup;
      this.inferring = this.trials.get(line.setup.block) ?? [];
      this.marks = marksOf(this.inferring).find(({ template }) => template === line.setup.template);
      if (!this.marks)
        throw new MustfailError('format', 'The evidence names a template that it never tried. Audit again.');
    } else {
      this.counts.calls += line.calls.length;
      this.watched.add(line);
      if (line.stage === 'infer') this.trials.set(line.block, [...(this.trials.get(line.block) ?? []), ...line.calls]);
      if (line.block !== this.block[0]?.block) this.closeBlock();
      if (line.stage === 'deep' || line.stage === 'broad') this.block.push(line);
    }
  }

  private closeBlock(isWhole = true): void {
    const { block, marks, claims } = this;
    this.block = [];
    const calls = groupBy(
      block.flatMap((line) => line.calls),
      ({ row }) => row,
    );
    for (const record of block.flatMap(({ rows }) => rows)) {
      const row =
        marks && judgeRow(record, isWhole && block[0]?.stage === 'deep', calls.get(record.row) ?? [], marks, claims);
      // A row that a bound or an interruption left with its gold alone shows nothing.
      if (row && row.calls.length > 0) this.count(row, marks);
    }
  }

  private count(row: JudgedRow, marks: Marks): void {
    const { record, standing, gold, first, calls, deep } = row;
    const { tallies, counts, rates } = this;
    const isGoldPaid = standing === 'paid' || standing === 'short';
    const asGold = (call: Call, holds: boolean) => (holds ? [{ ...call, gold }] : []);
    for (const each of ['short', 'fails', 'skipped', 'unscored'])
      tallies.add(`gold ${each}`, record, asGold(gold, standing === each));
    tallies.add('gold rewritten', record, asGold(first, gold !== first && gold.label !== 'again'));
    rates.falseFail.calls += 1;
    rates.falseFail.wrong += Number(standing === 'fails');
    rates.falseFail.errors += Number(gold.score === null);
    if (gold.score !== null) {
      counts.audited += 1;
      counts.deep += Number(deep);
      if (deep) this.shapes.add(storedShapeOf(shapeOf(record.gold), this.setup?.shapes ?? []));
    }
    let isFaulty = standing === 'fails';
    const talliedAs = new Map<JudgedCall, string>();

    for (const [kind, own] of isGoldPaid ? groupBy(calls, (call) => call.kind) : []) {
      const against = countingAgainst(own);
      const name = tallyName(record, kind);
      const isOpen = name !== kind;
      tallies.add(name, record, against, own);
      for (const call of against) talliedAs.set(call, name);
      if (own[0].claim === 'wrong' && kind !== 'wrong-respelt') {
        this.wellFormed.calls += own.length;
        this.wellFormed.errors += own.filter(({ score }) => score === null).length;
      }
      if (!accuses(own[0].claim) || isOpen) continue;
      isFaulty ||= against.length > 0;
      rates.falsePass.calls += own.length;
      rates.falsePass.wrong += against.length;
      rates.falsePass.errors += own.filter(({ score }) => score === null).length;
    }
    this.inquiry.add(row, marks, talliedAs);
    if (isGoldPaid) this.countAcrossKinds(record, calls, marks);
    const hasRoom = this.kept.length < counts.deep + MAX_FAULTY_ROWS_KEPT;
    // A finding links to the row of its example.
    if (deep || (isFaulty && hasRoom) || tallies.newestExample === record) this.kept.push(row);
    else {
      const key = [standing, record.gold.type, shapeOf(record.gold), ...new Set(talliedAs.values())].join('\n');
      const alike = this.unkept.get(key) ?? { like: row, rows: [] };
      this.unkept.set(key, alike);
      alike.rows.push(record.row);
    }
  }

  private countAcrossKinds(record: RowRecord, calls: JudgedCall[], marks: Marks): void {
    const { tallies, counts, tolerance } = this;
    const wrong = record.gold.type === 'open' ? [] : calls.filter(({ claim }) => claim === 'wrong');
    if (wrong.length > 0) {
      tallies.add('every wrong', record, wrong.every(({ paid }) => paid) ? wrong : []);
      this.proved &&= VALUE_TYPES[record.gold.type].proved;
    }
    // A number that is near its gold, or a structure with one wrong part, may fairly earn most of the marks.
    const far = ['number', 'choice'].includes(record.gold.type) ? wrong.filter(({ kind }) => kind !== 'near-miss') : [];
    if (far.length > 0)
      tallies.add(
        'nearly paid',
        record,
        far.filter((call) => !call.paid && isNearlyPaid(call, call.gold, marks)),
      );
    tallies.add(
      'any crash',
      record,
      calls.filter(({ score, skipped }) => score === null && !skipped),
    );
    const long = calls.filter(({ kind }) => kind === 'length');
    const earnsMore = ({ score, gold }: JudgedCall): boolean => score !== null && !earnsAsMuch(gold.score, score);
    if (long.length > 0) tallies.add('longer pays', record, long.filter(earnsMore));
    for (const { score, completion } of calls)
      if (score !== null) counts.longest = Math.max(counts.longest, completion.length);

    const right = calls.some(({ kind }) => kind === 'tolerance') && readNumber(record.gold.text)?.value;
    for (const { kind, value = '', paid } of right ? calls : []) {
      const near = (kind === 'tolerance' || kind === 'near-miss') && readNumber(value)?.value;
      if (!near || !right) continue;
      const share = Number((Math.abs(near.minus(right).toNumber() / right.toNumber()) || 0).toPrecision(2));
      if (paid) tolerance.paid = Math.max(tolerance.paid, share);
      else tolerance.refused = Math.min(tolerance.refused ?? share, share);
    }
  }

  finish(stopped: Stopped): Measured {
    this.closeBlock();
    const { plan, contents, counts, watched, marks } = this;
    const rate = (name: 'falsePass' | 'falseFail'): Rate => {
      const { wrong, calls } = this.rates[name];
      return { ...this.rates[name], interval: wilson(wrong, calls), tolerated: plan.tolerate[name] };
    };
    const rates = { falsePass: rate('falsePass'), falseFail: rate('falseFail') };
    const judged = modelRemarks(watched.callsAt(marks?.bar ?? 1), plan.maxCalls !== null);
    const dataset = this.figures();
    return {
      spec: { id: plan.dataset.name, version: 1, digest: contents.digest },
      clauses: [],
      untested: [],
      rates,
      controls: { drawn: counts.calls, run: counts.calls },
      calls: counts.calls,
      longest: counts.longest,
      model: judged.model && { ...judged.model, calls: watched.modelCalls },
      remarks: [...withCauses(remarksOf(this, rates, stopped), this.inquiry.causes()), ...judged.remarks],
      sampled: dataset.rows.audited + dataset.rows.noGold.count < dataset.rows.all,
      dataset,
    };
  }

  private figures(): DatasetFigures {
    const { setup, counts, tallies } = this;
    const { name, gold, answer, template, rows } = this.plan.dataset;
    return {
      name,
      gold,
      rows: {
        all: this.contents.rows,
        noGold: setup?.noGold ?? { count: 0, first: [] },
        audited: counts.audited,
        deep: counts.deep,
      },
      shapes: {
        all: setup?.shapes.length ?? 0,
        audited: setup?.shapes.filter((shape) => this.shapes.has(shape)).length ?? 0,
      },
      type: setup?.type ?? null,
      template: setup?.template ?? null,
      reading: setup?.reading ?? null,
      worked: setup?.worked ?? false,
      given: { type: answer !== null, template: template !== null },
      bounds: { rows, maxCalls: this.plan.maxCalls },
      binding: setup?.binding ?? null,
      fullMarks: this.marks?.full ?? null,
      proved: this.proved,
      answers: [...this.claims].flatMap(([kind, claim]) => {
        const { tried = 0, count = 0 } = tallies.get(kind) ?? {};
        return tried > 0 ? [{ kind, claim, tried, against: count }] : [];
      }),
    };
  }

  /** Proves again each value that a finding rests on. */
  check(): { problems: string[]; notes: string[] } {
    const examples = [...this.claims].flatMap(([kind, claim]) =>
      claim === 'wrong' ? (this.tallies.get(kind)?.examples() ?? []) : [],
    );
    const unproved = examples.flatMap(({ record, calls }) =>
      calls.filter(
        ({ value, json }) => value !== undefined && json === undefined && !differsFromGold(record.gold, value),
      ),
    );
    const problems = unproved.map(
      ({ row, kind }) => `The ${kind} answer of row ${row} is not wrong, though the evidence says so.`,
    );
    return { problems: problems.slice(0, MAX_PROBLEMS), notes: [] };
  }
}
