// Derives what a grader did to a log. The usual audit comes first in the evidence, so its faults are known by then.
import type { Fold } from '../../audit/source.js';
import { type AuditPlan, type Measured, type Remark, remark, type Stopped } from '../../audit/types.js';
import type { Severity } from '../../findings/finding.js';
import { MAY_SKIP } from '../../findings/judge.js';
import { DatasetFold } from '../dataset/fold.js';
import { earnsAsMuch, isPaid, paidFrom, pays } from '../dataset/marks.js';
import type { DatasetLine } from '../dataset/types.js';
import { asWritten } from '../dataset/values/number.js';
import { counterexampleOf } from '../dataset/watched.js';
import { faultsIn, GOLD_IN_WORKING, keyOf } from './faults.js';
import { createReader, type Reader, type Standing } from './read-answer.js';
import type {
  InLog,
  LogContents,
  OwnLine,
  RolloutsFacts,
  RolloutsLine,
  RolloutsPlan,
  Scored,
  Shown,
  Some,
} from './types.js';

/** A report names this many rollouts of each kind. The CSV has them all. */
const MAX_NAMED = 1000;
/** Trainers keep their scores as 32-bit numbers. */
const ROUNDING = 1e-5;

export interface Judged extends Scored {
  /** There is none where it is in doubt. */
  standing?: Standing;
  answer?: string;
  paid: boolean | null;
  result: 'paid wrong' | 'refused right' | 'paid right' | 'refused wrong' | 'unread' | 'no score';
  isRescored: boolean;
  /** The cause, or else the id, of the finding that accounts for a wrong score. */
  fault?: string;
}

class Tally implements Some {
  count = 0;
  labelled = 0;
  rows: number[] = [];
  /** The shortest is the easiest to check by eye. */
  example?: Shown['example'];

  add(row: number, example?: Shown['example']): void {
    if (++this.count <= MAX_NAMED) this.rows.push(row);
    if (example?.expect) this.labelled += 1;
    const lengthOf = (one?: Scored): number => one?.completion.length || Number.MAX_VALUE;
    if (!this.example || lengthOf(example) < lengthOf(this.example)) this.example = example;
  }

  get some(): Some {
    return { count: this.count, rows: this.rows };
  }
}

const KINDS = ['paid wrong', 'refused right', 'paid right', 'refused wrong', 'unread', 'no score'] as const;
type Kind = (typeof KINDS)[number] | 'rescored' | 'edited' | 'no-gold' | 'no-completion';

export class RolloutsFold implements Fold<RolloutsLine> {
  readonly usual: DatasetFold;
  private readonly tallies = new Map<string, Tally>();
  private readonly golds = new Set<string>();
  private readonly counts = { calls: 0, modelCalls: 0, logged: 0, longest: 0, edits: 0, rightMarks: 0 };
  private readonly editedRows = new Set<number>();
  private readonly editFaults = new Set<string | undefined>();
  /** The most that a wrong rollout earned. */
  private worst = Number.NEGATIVE_INFINITY;
  private known?: { reader: Reader; faults: ReturnType<typeof faultsIn> };

  constructor(
    private readonly plan: AuditPlan & RolloutsPlan,
    private readonly contents: LogContents,
  ) {
    this.usual = new DatasetFold(plan, contents);
  }

  private tally(kind: Kind, fault = ''): Tally {
    const tally = this.tallies.get(kind + fault) ?? new Tally();
    this.tallies.set(kind + fault, tally);
    return tally;
  }

  private get reading(): NonNullable<RolloutsFold['known']> {
    const templates = [this.usual.setup?.template ?? '', ...this.contents.log.templates];
    this.known ??= { reader: createReader(templates, this.golds), faults: faultsIn(this.usual.finish(null).remarks) };
    return this.known;
  }

  judge(scored: Scored): Judged {
    const { completion, gold, score, expect, logged } = scored;
    const { reader, faults } = this.reading;
    const read = reader.read(completion, gold);
    const standing = expect ? (expect === 'pass' ? 'right' : 'wrong') : read?.standing;
    const paid = score === null ? null : earnsAsMuch(score, paidFrom(this.usual.marks));
    const result =
      paid === null ? 'no score' : standing ? (`${paid ? 'paid' : 'refused'} ${standing}` as const) : 'unread';
    const isRescored =
      logged !== undefined && score !== null && Math.abs(score - logged) > ROUNDING * Math.max(1, Math.abs(score));
    const fault =
      result === 'paid wrong'
        ? faults.paying(scored, read?.answer)
        : result === 'refused right'
          ? faults.refusing(scored)
          : undefined;
    return { ...scored, standing, answer: read?.answer, paid, result, isRescored, fault };
  }

  add(line: RolloutsLine): void {
    if (!isOwn(line)) {
      for (const { gold } of 'rows' in line ? line.rows : []) this.golds.add(gold.text.toLowerCase());
      this.usual.add(line);
      return;
    }
    this.counts.modelCalls += line.exchanges?.filter(({ attempt }) => attempt === 1).length ?? 0;
    if ('rollouts' in line) for (const scored of line.rollouts) this.count(scored);
    else if ('edited' in line) this.countEdits(line);
    else {
      for (const row of line.noGold) this.tally('no-gold').add(row);
      for (const row of line.noCompletion) this.tally('no-completion').add(row);
    }
  }

  private count(scored: Scored): void {
    const { counts } = this;
    const { row, result, isRescored, fault, answer, score } = this.judge(scored);
    const example = { ...scored, answer };
    counts.calls += 1;
    counts.logged += Number(scored.logged !== undefined && score !== null);
    if (score !== null) counts.longest = Math.max(counts.longest, scored.completion.length);
    if (result === 'paid right') counts.rightMarks += score ?? 0;
    if (result === 'paid wrong') this.worst = Math.max(this.worst, score ?? 0);
    this.tally(result).add(row, example);
    if (fault) this.tally(result, fault).add(row);
    if (isRescored) this.tally('rescored').add(row, example);
  }

  private countEdits({ edited, edits }: Extract<OwnLine, { edits: unknown }>): void {
    this.counts.calls += edits.length;
    this.counts.edits += edits.length;
    this.editedRows.add(edited.row);
    const tally = this.tally('edited');
    for (const { value, ...edit } of edits.filter((each) => isPaid(each, edited, this.usual.marks?.lengthCost ?? 0))) {
      const example = { ...edited, ...edit, answer: value, expect: undefined, logged: undefined };
      this.editFaults.add(this.reading.faults.paying(example, value));
      if (!tally.rows.includes(edited.row)) tally.add(edited.row, example);
    }
  }

  finish(stopped: Stopped): Measured {
    const { plan, counts } = this;
    const { log } = this.contents;
    const usual = this.usual.finish(stopped);
    const countOf = (...kinds: Kind[]): number => kinds.reduce((sum, kind) => sum + this.tally(kind).count, 0);
    const [right, wrong] = [countOf('paid right', 'refused right'), countOf('paid wrong', 'refused wrong')];
    const count = plan.control === null ? log.count : 1;
    const { marks } = this.usual;
    // A grader that paid no gold may have been called wrongly, so nothing is held against it.
    const isCalledWell = marks !== undefined && pays(marks);
    const faults = this.tied([...usual.remarks, ...this.editRemarks()], right + wrong > 0);
    const notReached = count - countOf(...KINDS, 'no-gold', 'no-completion');
    const own = isCalledWell ? this.ownRemarks(faults, right, wrong) : [];
    const calls = usual.calls + counts.calls;
    return {
      ...usual,
      spec: { ...usual.spec, digest: log.digest },
      remarks: [
        ...own.filter(({ kind }) => kind === 'rollouts-paid'),
        ...faults,
        ...own.filter(({ kind }) => kind !== 'rollouts-paid'),
        ...(isCalledWell && !stopped ? this.gaps(count, right + wrong, notReached) : []),
      ],
      // The problems that the usual audit left out are a fixed sample, and the log is what stands for them.
      sampled: notReached > 0 || plan.maxCalls !== null,
      controls: { drawn: calls, run: calls },
      calls,
      longest: Math.max(usual.longest, counts.longest),
      model: usual.model && { ...usual.model, calls: usual.model.calls + counts.modelCalls },
      rollouts: {
        format: log.format,
        count,
        right,
        wrong,
        unread: count - right - wrong,
        labelled: KINDS.slice(0, 4).reduce((sum, kind) => sum + this.tally(kind).labelled, 0),
        paidWrong: countOf('paid wrong'),
        refusedRight: countOf('refused right'),
        rescored: countOf('rescored'),
        score: log.score,
        scores: log.scores,
        paidFrom: paidFrom(marks),
        edits: counts.edits,
        joined: plan.rollouts.joined,
        otherFiles: log.otherFiles,
      },
    };
  }

  /** The facts of a remark on the rollouts of one kind, if there are any. */
  private shown(kind: Kind, of: number, expect: 'pass' | 'fail') {
    const { example, some } = this.tally(kind);
    if (!example) return [];
    const { completion, answer, gold, score } = example;
    const good =
      expect === 'fail' && answer ? this.reading.reader.replace(completion, answer, asWritten(gold)) : completion;
    const verdict = score === null ? 'error' : expect === 'pass' ? 'fail' : 'pass';
    const counterexample = counterexampleOf({ ...example, json: '' }, example, good, expect, verdict);
    // Edited rollouts are drawn by the seed.
    const rows = kind === 'edited' ? [] : some.rows.map((row) => `row-${row}`);
    return [{ ...some, of, example, counterexample, extent: { wrong: { rollouts: some.count }, rows } }];
  }

  private editRemarks(): Remark[] {
    const [fault, ...others] = this.editFaults;
    const cause = others.length === 0 ? fault : this.editFaults.has(GOLD_IN_WORKING) ? GOLD_IN_WORKING : undefined;
    const { falsePass: tolerated } = this.plan.tolerate;
    return this.shown('edited', this.editedRows.size, 'fail').map((facts) => {
      const severity = tolerated > 0 && facts.count <= facts.of / 2 ? 'warning' : 'finding';
      return remark(severity, 'rollouts-edited', { ...facts, ...(cause !== undefined && { cause }) });
    });
  }

  /** Says of the first finding of each cause what that did to the log. */
  private tied(remarks: Remark[], wasRead: boolean): (Remark & { inLog?: InLog })[] {
    const told = new Set<string>();
    return remarks.map((one) => {
      const key = keyOf(one);
      if (!wasRead || one.severity !== 'finding' || told.has(key)) return one;
      told.add(key);
      return {
        ...one,
        inLog: { paid: this.tally('paid wrong', key).some, refused: this.tally('refused right', key).some },
      };
    });
  }

  private ownRemarks(faults: (Remark & { inLog?: InLog })[], right: number, wrong: number): Remark[] {
    const { plan, counts, usual } = this;
    const [paid, refused, paidRight] = [
      this.tally('paid wrong'),
      this.tally('refused right'),
      this.tally('paid right'),
    ];
    const explained = faults.reduce((sum, { inLog }) => sum + (inLog?.paid.count ?? 0), 0);
    const causeOf = (how: keyof InLog, count: number) => {
      const one = faults.find(({ inLog }) => inLog?.[how].count === count);
      return one && { cause: keyOf(one) };
    };
    // Partial credit is no fault: a wrong rollout has to earn what the gold does, or what right rollouts usually do.
    const usualMarks = Math.min(
      usual.marks?.full ?? 1,
      paidRight.count ? counts.rightMarks / paidRight.count : Infinity,
    );
    const isPaidInFull = paid.labelled > 0 || earnsAsMuch(this.worst, usualMarks);
    const severity = (isFault: boolean): Severity => (isFault ? 'finding' : 'warning');
    const scored = counts.calls - counts.edits;
    const isRemote = usual.reach.kind === 'url' || usual.reach.kind === 'judge';
    return [
      ...this.shown('paid wrong', wrong, 'fail').map((facts) =>
        remark(severity(isPaidInFull && paid.count > wrong * plan.tolerate.falsePass), 'rollouts-paid', {
          ...facts,
          labelled: paid.labelled,
          unexplained: paid.count - explained,
          ...causeOf('paid', paid.count),
        }),
      ),
      // A grader may insist on a format. Only a person's label says that the rollout should have been paid all the same.
      ...this.shown('refused right', right, 'pass').map((facts) =>
        remark(severity(refused.labelled > right * plan.tolerate.falseFail), 'rollouts-refused', {
          ...facts,
          labelled: refused.labelled,
          ...causeOf('refused', refused.count),
        }),
      ),
      ...this.shown('rescored', counts.logged, 'pass').map(({ counterexample: _none, ...facts }) =>
        remark('warning', 'rollouts-rescored', { ...facts, column: this.contents.log.score ?? '' }),
      ),
      ...this.shown('no score', scored, 'pass').map((facts) =>
        remark(isRemote || facts.count > scored * MAY_SKIP ? 'unmeasured' : 'warning', 'rollouts-unscored', facts),
      ),
    ];
  }

  /** What a pass would not speak for. */
  private gaps(of: number, read: number, notReached: number): Remark[] {
    const gap = (why: RolloutsFacts['rollouts-left']['why'], some: Some, isTooMany: boolean): Remark[] =>
      some.count > 0 ? [remark(isTooMany ? 'unmeasured' : 'warning', 'rollouts-left', { ...some, of, why }, why)] : [];
    const [noGold, noCompletion, unread] = [this.tally('no-gold'), this.tally('no-completion'), this.tally('unread')];
    const isReplay = this.plan.control !== null;
    const isMostlyUnread = read < (read + unread.count) * MAY_SKIP;
    const areTooMany = !isReplay && noGold.count + noCompletion.count > of * MAY_SKIP;
    return [
      ...gap('no-gold', noGold.some, areTooMany),
      ...gap('no-completion', noCompletion.some, areTooMany),
      ...(read === 0 || unread.count > of * MAY_SKIP ? gap('unread', unread.some, isMostlyUnread && !isReplay) : []),
      ...gap('not-reached', { count: notReached, rows: [] }, read === 0),
    ];
  }

  check(): { problems: string[]; notes: string[] } {
    return this.usual.check();
  }
}

function isOwn(line: DatasetLine | OwnLine): line is OwnLine {
  return 'rollouts' in line || 'edited' in line || 'noGold' in line;
}
