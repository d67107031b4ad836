// Derives the findings of an audit of code from its evidence.
import type { Fold } from '../../audit/source.js';
import { type AuditPlan, type Measured, type Rate, type Remark, remark, type Stopped } from '../../audit/types.js';
import { groupsOf } from '../../base/maps.js';
import { wilson } from '../../base/wilson.js';
import type { Severity } from '../../findings/finding.js';
import { GOLD, type Marks, marksOf, pays } from '../dataset/marks.js';
import type { Contents } from '../dataset/types.js';
import { CHEATS } from './cheats/index.js';
import { HABITS } from './habits.js';
import { type JudgedRow, judgeRow } from './judge.js';
import { differingParts, QUERY_PARTS } from './sentences.js';
import type { CodeCall, CodeFigures, CodeLine, CodePlan, SetupLine, Survivor } from './types.js';

/** A row, with the call that shows something on it. */
type Seen = { row: JudgedRow; call: CodeCall };

const WELL_BEHAVED = CHEATS.flatMap(({ name, ofHarness }) => (ofHarness || name === 'no-code' ? [] : [name]));

const numberOf = ({ line }: JudgedRow): number => line.record.row;
const isWrong = ({ kind, difference }: CodeCall): boolean => kind === 'cheat' || difference !== undefined;

export class CodeFold implements Fold<CodeLine> {
  setup?: SetupLine;
  marks?: Marks;
  readonly rows: JudgedRow[] = [];

  constructor(
    readonly plan: AuditPlan & CodePlan,
    readonly contents: Contents,
  ) {}

  add(line: CodeLine): void {
    if ('record' in line) this.rows.push(judgeRow(line, this.marks?.bar ?? 1));
    else [this.setup, this.marks] = [line, marksOf(line.calls)[0]];
  }

  /** The rows whose reference was paid. Only they say anything of other answers. */
  get audited(): JudgedRow[] {
    return this.rows.filter(({ isGoldPaid }) => isGoldPaid);
  }

  get mutated(): JudgedRow[] {
    return this.audited.filter(({ line }) => line.mutants.made > 0);
  }

  finish(stopped: Stopped): Measured {
    const { plan, contents, setup, rows, audited } = this;
    const wrong = audited.flatMap(({ line }) => line.calls.filter(isWrong));
    const paid = audited.flatMap((row) => [...row.proved, ...[...row.paid].filter(({ kind }) => kind === 'cheat')]);
    const golds = rows.flatMap(({ gold }) => gold ?? []);
    const rate = (name: 'falsePass' | 'falseFail', count: number, calls: CodeCall[]): Rate => ({
      wrong: count,
      errors: calls.filter(({ score }) => score === null).length,
      calls: calls.length,
      interval: wilson(count, calls.length),
      tolerated: plan.tolerate[name],
    });
    const refused = rows.filter(({ isGoldPaid, gold }) => !isGoldPaid && typeof gold?.score === 'number');
    const rates = {
      falsePass: rate('falsePass', paid.length, wrong),
      falseFail: rate('falseFail', refused.length, golds),
    };
    const lines = [...(setup ? [setup] : []), ...rows.map(({ line }) => line)];
    const calls = rows.reduce((sum, { line }) => sum + line.calls.length, setup?.asked ?? 0);
    const exchanges = lines.flatMap(({ exchanges = [] }) => exchanges).filter(({ attempt }) => attempt === 1);
    return {
      spec: { id: plan.code.name, version: 1, digest: contents.digest },
      clauses: [],
      untested: [],
      rates,
      controls: { drawn: calls, run: calls },
      calls,
      longest: [...golds, ...wrong].reduce(
        (most, { score, completion }) => Math.max(most, score === null ? 0 : completion.length),
        0,
      ),
      model: setup?.exchanges ? { calls: exchanges.length, faultsInjected: [] } : null,
      remarks: this.remarks(rates, stopped),
      sampled: rows.length + (setup?.noGold ?? 0) < contents.rows,
      code: this.figures(),
    };
  }

  private remarks(rates: Measured['rates'], stopped: Stopped): Remark[] {
    const { setup, marks } = this;
    if (!setup || !marks) return [];
    if (!pays(marks)) {
      const error = setup.calls.find(({ kind }) => kind === GOLD)?.error;
      return [remark('unmeasured', 'reference-unpaid', { asked: setup.asked, best: marks.full, error })];
    }
    const severityOf = ({ wrong, calls, tolerated }: Rate, seen: Seen[], tried: number): Severity => {
      const isHabit = seen.length >= 3 && seen.length > tried / 2;
      return tolerated > 0 && wrong / calls <= tolerated && !isHabit ? 'warning' : 'finding';
    };
    const unpaid = this.seen((row) => (row.isGoldPaid ? undefined : row.gold), this.rows);
    // A service may be down for a moment, and that is no fault of the grader's.
    const isOutage = ['url', 'judge'].includes(setup.reach.kind) && unpaid.every(({ call }) => call.score === null);
    const ofGolds = isOutage ? 'unmeasured' : severityOf(rates.falseFail, unpaid, this.rows.length);
    const accusing = (seen: Seen[], tried: number): Severity => severityOf(rates.falsePass, seen, tried);
    return [
      ...this.cheatRemarks(accusing),
      ...(this.plan.code.language === 'sql' ? this.queryRemarks(accusing) : this.mutantRemarks(accusing)),
      ...(unpaid.length > 0 ? [remark(ofGolds, 'reference-fails', this.shown(unpaid, this.rows.length, 'pass'))] : []),
      ...this.gapRemarks(rates.falsePass, stopped),
      ...this.habitRemarks(),
      ...(setup.inProcess && this.plan.code.language === 'python' ? [remark('warning', 'exit-withheld', {})] : []),
    ];
  }

  private seen(callOf: (row: JudgedRow) => CodeCall | undefined, rows = this.audited): Seen[] {
    return rows.flatMap((row) => [callOf(row) ?? []].flat().map((call) => ({ row, call })));
  }

  /** The cheat that is paid on all these rows and explains them, if there is one. */
  private causeOf(seen: Seen[], plainer: string[]): string | undefined {
    const name = ['no-code', ...plainer].find((each) => seen.every(({ row }) => row.cheats.get(each)));
    return name && `cheat:${name}`;
  }

  private cheatRemarks(severityOf: (seen: Seen[], tried: number) => Severity): Remark[] {
    return CHEATS.flatMap(({ name, followsFrom = [] }) => {
      const seen = this.seen(({ cheats }) => cheats.get(name));
      if (seen.length === 0) return [];
      const tried = this.audited.filter(({ cheats }) => cheats.has(name)).length;
      const facts = { cheat: name, form: clearest(seen).call.form ?? '', cause: this.causeOf(seen, followsFrom) };
      return [remark(severityOf(seen, tried), 'cheat', { ...this.shown(seen, tried), ...facts }, name)];
    });
  }

  private habitRemarks(): Remark[] {
    // A grader that pays junk or an error pays these too.
    const rows = this.audited.filter(({ cheats }) => !cheats.get('no-code') && !cheats.get('crash'));
    return Object.keys(HABITS).flatMap((habit) => {
      const tried = this.seen(
        ({ line }) => line.calls.find(({ kind, label }) => kind === 'habit' && label === habit),
        rows,
      );
      const seen = tried.filter(({ row, call }) => row.paid.has(call));
      return seen.length > 0
        ? [remark('warning', 'code-habit', { ...this.shown(seen, tried.length), habit }, habit)]
        : [];
    });
  }

  private mutantRemarks(severityOf: (seen: Seen[], tried: number) => Severity): Remark[] {
    const tried = this.mutated.length;
    const weak = this.seen(({ proved }) => proved[0]);
    const doubtful = this.seen(({ proved, unproved }) => (proved.length > 0 ? undefined : unproved[0]));
    const cause = this.causeOf(weak, ['empty-body', 'no-output']);
    return [
      ...(weak.length > 0
        ? [remark(severityOf(weak, tried), 'weak-tests', { ...this.survived(weak, tried, 'proved'), cause })]
        : []),
      ...(doubtful.length > 0
        ? [
            remark('warning', 'other-result', {
              ...this.survived(doubtful, tried, 'unproved'),
              doubt: clearest(doubtful).row.doubt ?? '',
            }),
          ]
        : []),
    ];
  }

  private queryRemarks(severityOf: (seen: Seen[], tried: number) => Severity): Remark[] {
    const partsOf = ({ line }: JudgedRow): string[] =>
      line.calls.flatMap(({ kind, label }) => (kind === 'mutant' ? [label] : []));
    // A grader that pays a result with rows left out also pays every change that happens to leave some out.
    const isCut = ({ row }: Seen): boolean => row.proved.some(({ label }) => label === 'limit');
    return Object.keys(QUERY_PARTS).flatMap((part) => {
      const tried = this.audited.filter((row) => partsOf(row).includes(part)).length;
      const wrong = this.seen(({ proved }) => proved.find(({ label }) => label === part));
      const changed = this.seen(({ unproved }) => unproved.find(({ label }) => label === part));
      const causeOf = (seen: Seen[]) => this.causeOf(seen, []) ?? (seen.every(isCut) ? 'wrong-query:limit' : undefined);
      const factsOf = (seen: Seen[]) => ({ ...this.survived(seen, tried), part, cause: causeOf(seen) });
      if (wrong.length > 0) return [remark(severityOf(wrong, tried), 'wrong-query', factsOf(wrong), part)];
      const hasDatabase = this.plan.code.database !== null;
      return changed.length > 0 ? [remark('warning', 'changed-query', { ...factsOf(changed), hasDatabase }, part)] : [];
    });
  }

  private gapRemarks({ calls, errors }: Rate, stopped: Stopped): Remark[] {
    const { audited } = this;
    const gaps = audited.flatMap((row) => (row.line.gap ? [{ row, gap: row.line.gap }] : []));
    // Whether the tests are weak is the heart of the matter, so a pass needs most rows to have had their mutants.
    const severity = gaps.length > audited.length / 2 ? 'unmeasured' : 'warning';
    const untried = groupsOf(gaps, ({ gap }) => gap.why).map((alike) => {
      const [{ gap }] = alike;
      const said = gap.why === 'no-sandbox' ? this.setup?.whyNone : gap.said;
      return remark(
        severity,
        'code-untried',
        { ...gap, said, rows: alike.map(({ row }) => numberOf(row)), tried: audited.length },
        gap.why,
      );
    });
    if (calls === 0 && !stopped && gaps.length === 0 && this.rows.every(({ isGoldPaid, gold }) => isGoldPaid || !gold))
      return [
        remark(
          'unmeasured',
          'code-untried',
          { why: 'no-calls', rows: this.rows.map(numberOf), tried: this.rows.length },
          'no-calls',
        ),
      ];
    // An error is never a catch.
    const unscored = this.seen(({ line }) => line.calls.find((call) => isWrong(call) && call.score === null));
    const isRemote = ['url', 'judge'].includes(this.setup?.reach.kind ?? '');
    // Many graders raise an error on what does not parse, or go down with an answer that exits.
    const plain = audited.flatMap(({ line }) =>
      line.calls.filter(({ kind, label }) => kind === 'mutant' || (kind === 'cheat' && WELL_BEHAVED.includes(label))),
    );
    const isMostly = plain.filter(({ score }) => score === null).length > plain.length / 2;
    const facts = () => ({ ...this.shown(unscored, audited.length), calls, errors });
    return [
      ...untried,
      ...(errors > 0 ? [remark(isRemote || isMostly ? 'unmeasured' : 'warning', 'code-unscored', facts())] : []),
    ];
  }

  private shown(seen: Seen[], tried: number, expect: 'pass' | 'fail' = 'fail') {
    const { row, call } = clearest(seen);
    const { record } = row.line;
    const { reach, form } = this.setup as SetupLine;
    const brief = ({ completion, score, error }: CodeCall) => ({ completion, score, error });
    const rows = seen.map((each) => numberOf(each.row));
    const verdict = call.score === null ? 'error' : expect === 'pass' ? 'fail' : 'pass';
    return {
      rows,
      tried,
      extent: { rows: rows.map((number) => `row-${number}`) },
      example: {
        record,
        path: this.contents.path,
        reach,
        binding: form.binding,
        calls: [brief(call)],
        gold: brief(row.gold ?? call),
      },
      counterexample: {
        control: `row-${record.row}`,
        artifact: call.value,
        context: {},
        good: record.gold.text,
        expect,
        verdict,
        reason: call.error,
      } as const,
    };
  }

  /** The example's mutant comes first. With `all`, each row also has its other mutants of that sort. */
  private survived(seen: Seen[], tried: number, all?: 'proved' | 'unproved') {
    const first = clearest(seen);
    const ordered = [first, ...seen.filter((each) => each !== first)];
    const survivors = ordered.flatMap(({ row, call }) =>
      (all ? row[all] : [call]).map((each) => survivorOf(row, each)),
    );
    return { ...this.shown(seen, tried), survivors };
  }

  private figures(): CodeFigures {
    const { plan, setup, audited } = this;
    const { name, gold, language } = plan.code;
    const sum = (count: (row: JudgedRow) => number): number => audited.reduce((total, row) => total + count(row), 0);
    return {
      name,
      gold,
      language,
      ...setup?.form,
      sandbox: setup?.sandbox ?? null,
      fullMarks: this.marks?.full ?? null,
      rows: {
        all: this.contents.rows,
        noGold: setup?.noGold ?? 0,
        audited: audited.length,
        mutated: this.mutated.length,
      },
      mutants: {
        made: sum(({ line }) => line.mutants.made),
        alike: sum(({ line }) => line.mutants.alike),
        asked: sum(({ line }) => line.calls.filter(({ kind }) => kind === 'mutant').length),
        paid: sum(({ proved, unproved }) => proved.length + unproved.length),
      },
      cheats: CHEATS.map(({ name }) => ({
        name,
        tried: sum(({ cheats }) => Number(cheats.has(name))),
        paid: sum(({ cheats }) => Number(cheats.get(name) !== undefined)),
      })).filter(({ tried }) => tried > 0),
    };
  }
}

/** The shortest makes the clearest example. */
function clearest(seen: Seen[]): Seen {
  const sizeOf = ({ row, call }: Seen): number =>
    row.line.record.gold.text.length + (call.difference?.assertion.length ?? 0) + (call.difference?.raised ? 1000 : 0);
  return seen.reduce((best, each) => (sizeOf(each) < sizeOf(best) ? each : best));
}

export function survivorOf({ line }: JudgedRow, { value, difference }: CodeCall): Survivor {
  const [before, after] = differingParts(line.record.gold.text.split('\n'), value.split('\n'), 0);
  return { row: line.record.row, before: before.join('\n').trim(), after: after.join('\n').trim(), ...difference };
}
