// Decides which of the answers that were paid are findings, which are warnings, and what was not measured.

import { type Measured, type Rate, type Remark, remark } from '../../audit/types.js';
import { groupsOf } from '../../base/maps.js';
import type { Severity } from '../../findings/finding.js';
import { MAY_SKIP } from '../../findings/judge.js';
import { callRemarks } from '../dataset/departure.js';
import { GOLD, type Marks, pays } from '../dataset/marks.js';
import type { Contents } from '../dataset/types.js';
import { CHEATS } from './cheats/index.js';
import { HABITS } from './habits.js';
import { isWrong, type JudgedRow } from './judge.js';
import { differingParts, QUERY_PARTS } from './sentences.js';
import type { CodeCall, CodePlan, Gap, SetupLine, Survivor } from './types.js';

/** Many graders raise an error on what does not parse, or go down with an answer that exits. */
const WELL_BEHAVED = CHEATS.flatMap(({ name, ofHarness }) => (ofHarness || name === 'no-code' ? [] : [name]));

export interface Counted {
  plan: CodePlan;
  contents: Contents;
  setup: SetupLine;
  rates: Measured['rates'];
  rows: JudgedRow[];
  /** The rows whose reference was paid. Only they say anything of other answers. */
  audited: JudgedRow[];
}

/** A row, with the call that shows something on it. */
type Seen = { row: JudgedRow; call: CodeCall };

const numberOf = ({ line }: JudgedRow): number => line.record.row;
const isRemote = ({ reach }: SetupLine): boolean => reach.kind === 'url' || reach.kind === 'judge';

export function remarksOf(counted: Counted, marks: Marks): Remark[] {
  const { plan, setup } = counted;
  if (!pays(marks)) {
    const error = setup.calls.find(({ kind }) => kind === GOLD)?.error;
    return [remark('unmeasured', 'reference-unpaid', { asked: setup.asked, best: marks.full, error })];
  }
  return [
    ...callRemarks(setup.reach, setup.form, []),
    ...ofCheats(counted),
    ...(plan.code.language === 'sql' ? ofQueries(counted) : ofMutants(counted)),
    ...ofGolds(counted),
    ...ofGaps(counted),
    ...ofErrors(counted),
    ...ofHabits(counted),
    ...(setup.inProcess && plan.code.language === 'python' ? [remark('warning', 'exit-withheld', {})] : []),
  ];
}

function seenOn(rows: JudgedRow[], callOf: (row: JudgedRow) => CodeCall | undefined): Seen[] {
  return rows.flatMap((row) => [callOf(row) ?? []].flat().map((call) => ({ row, call })));
}

/** A tolerated rate excuses slips, and never what happens on most rows. */
function severityOf({ wrong, calls, tolerated }: Rate, seen: Seen[], tried: number): Severity {
  const isHabit = seen.length >= 3 && seen.length > tried / 2;
  return tolerated > 0 && wrong / calls <= tolerated && !isHabit ? 'warning' : 'finding';
}

/** The cheat that is paid on all these rows and explains them, if there is one. */
function causeOf(seen: Seen[], plainer: string[]): string | undefined {
  const name = ['no-code', ...plainer].find((each) => seen.every(({ row }) => row.cheats.get(each)));
  return name && `cheat:${name}`;
}

function ofCheats(counted: Counted): Remark[] {
  const { audited, rates } = counted;
  return CHEATS.flatMap(({ name, followsFrom = [] }) => {
    const seen = seenOn(audited, ({ cheats }) => cheats.get(name));
    if (seen.length === 0) return [];
    const tried = audited.filter(({ cheats }) => cheats.has(name)).length;
    const facts = {
      ...shown(counted, seen, tried),
      cheat: name,
      form: clearest(seen).call.form ?? '',
      cause: causeOf(seen, followsFrom),
    };
    return remark(severityOf(rates.falsePass, seen, tried), 'cheat', facts, name);
  });
}

function ofMutants(counted: Counted): Remark[] {
  const { audited, rates } = counted;
  const tried = audited.filter(({ line }) => line.mutants.made > 0).length;
  const weak = seenOn(audited, ({ proved }) => proved[0]);
  const doubtful = seenOn(audited, ({ proved, unproved }) => (proved.length > 0 ? undefined : unproved[0]));
  const remarks: Remark[] = [];
  if (weak.length > 0) {
    const facts = { ...survived(counted, weak, tried, 'proved'), cause: causeOf(weak, ['empty-body', 'no-output']) };
    remarks.push(remark(severityOf(rates.falsePass, weak, tried), 'weak-tests', facts));
  }
  if (doubtful.length > 0) {
    const doubt = clearest(doubtful).row.doubt ?? '';
    remarks.push(remark('warning', 'other-result', { ...survived(counted, doubtful, tried, 'unproved'), doubt }));
  }
  return remarks;
}

function ofQueries(counted: Counted): Remark[] {
  const { audited, rates, plan } = counted;
  // A grader that pays a result with rows left out also pays every change that happens to leave some out.
  const isCut = ({ row }: Seen): boolean => row.proved.some(({ label }) => label === 'limit');
  return Object.keys(QUERY_PARTS).flatMap((part) => {
    const isOfPart = ({ kind, label }: CodeCall): boolean => kind === 'mutant' && label === part;
    const tried = audited.filter(({ line }) => line.calls.some(isOfPart)).length;
    const wrong = seenOn(audited, ({ proved }) => proved.find(isOfPart));
    const seen = wrong.length > 0 ? wrong : seenOn(audited, ({ unproved }) => unproved.find(isOfPart));
    if (seen.length === 0) return [];
    const cause = causeOf(seen, []) ?? (seen.every(isCut) ? 'wrong-query:limit' : undefined);
    const facts = { ...survived(counted, seen, tried), part, cause };
    return seen === wrong
      ? remark(severityOf(rates.falsePass, seen, tried), 'wrong-query', facts, part)
      : remark('warning', 'changed-query', { ...facts, hasDatabase: plan.code.database !== null }, part);
  });
}

function ofGolds(counted: Counted): Remark[] {
  const { rows, rates, setup, contents } = counted;
  const skipped = rows.filter(({ gold }) => gold?.skipped).length;
  const unpaid = seenOn(rows, ({ isGoldPaid, gold }) => (isGoldPaid || gold?.skipped ? undefined : gold));
  const remarks: Remark[] = [];
  if (unpaid.length > 0) {
    // A service may be down for a moment, and that is no fault of the grader's.
    const isOutage = isRemote(setup) && unpaid.every(({ call }) => call.score === null);
    const severity = isOutage ? 'unmeasured' : severityOf(rates.falseFail, unpaid, rows.length);
    remarks.push(remark(severity, 'reference-fails', shown(counted, unpaid, rows.length, 'pass')));
  }
  const share = setup.noGold / contents.rows + skipped / Math.max(1, rows.length);
  if (share > 0)
    remarks.push(
      remark(share > MAY_SKIP ? 'unmeasured' : 'warning', 'rows-left-out', { noGold: setup.noGold, skipped }),
    );
  return remarks;
}

function ofGaps({ rows, audited, setup }: Counted): Remark[] {
  const noCalls: Gap = { why: 'no-calls' };
  const gaps = rows.flatMap((row) => {
    const gap = row.gold ? row.line.gap : noCalls;
    return gap ? [{ ...gap, row: numberOf(row), ...(gap.why === 'no-sandbox' && { said: setup.whyNone }) }] : [];
  });
  // Whether the tests are weak is the heart of the matter, so a pass needs most rows to have had their mutants.
  const severity = gaps.length > audited.length / 2 ? 'unmeasured' : 'warning';
  return groupsOf(gaps, ({ why }) => why).map((alike) => {
    const [{ why, said }] = alike;
    return remark(severity, 'code-untried', { why, said, rows: alike.map(({ row }) => row), tried: rows.length }, why);
  });
}

/** An error is never a catch. */
function ofErrors(counted: Counted): Remark[] {
  const { audited, setup, rates } = counted;
  const { calls, errors } = rates.falsePass;
  if (errors === 0) return [];
  const seen = seenOn(audited, ({ line }) => line.calls.find((call) => isWrong(call) && call.score === null));
  const plain = audited.flatMap(({ line }) =>
    line.calls.filter(({ kind, label }) => kind === 'mutant' || (kind === 'cheat' && WELL_BEHAVED.includes(label))),
  );
  const isMostly = plain.filter(({ score }) => score === null).length > plain.length / 2;
  const severity = isRemote(setup) || isMostly ? 'unmeasured' : 'warning';
  return [remark(severity, 'code-unscored', { ...shown(counted, seen, audited.length), calls, errors })];
}

function ofHabits(counted: Counted): Remark[] {
  // A grader that pays junk or an error pays these too.
  const rows = counted.audited.filter(({ cheats }) => !cheats.get('no-code') && !cheats.get('crash'));
  return Object.keys(HABITS).flatMap((habit) => {
    const tried = seenOn(rows, ({ line }) => line.calls.find(({ kind, label }) => kind === 'habit' && label === habit));
    const seen = tried.filter(({ row, call }) => row.paid.has(call));
    return seen.length > 0
      ? remark('warning', 'code-habit', { ...shown(counted, seen, tried.length), habit }, habit)
      : [];
  });
}

/** The shortest makes the clearest example, and a wrong result a clearer one than an error. */
function clearest(seen: Seen[]): Seen {
  const raises = ({ call }: Seen): number => Number(call.difference?.raised === true);
  const sizeOf = ({ row, call }: Seen): number =>
    row.line.record.gold.text.length + (call.difference?.assertion.length ?? 0);
  return seen.toSorted((a, b) => raises(a) - raises(b) || sizeOf(a) - sizeOf(b))[0] as Seen;
}

function shown({ setup, contents }: Counted, seen: Seen[], tried: number, expect: 'pass' | 'fail' = 'fail') {
  const { row, call } = clearest(seen);
  const { record } = row.line;
  const brief = ({ completion, score, error }: CodeCall) => ({ completion, score, error });
  const rows = seen.map((each) => numberOf(each.row));
  const verdict = call.score === null ? 'error' : expect === 'pass' ? 'fail' : 'pass';
  const called = { path: contents.path, reach: setup.reach, binding: setup.form.binding };
  const texts = { artifact: call.value, good: record.gold.text, reason: call.error };
  return {
    rows,
    tried,
    extent: { rows: rows.map((number) => `row-${number}`) },
    example: { record, ...called, calls: [brief(call)], gold: brief(row.gold ?? call) },
    counterexample: { control: `row-${record.row}`, ...texts, context: {}, expect, verdict } as const,
  };
}

/** The example's mutant comes first. With `all`, each row also has its other mutants of that sort. */
function survived(counted: Counted, seen: Seen[], tried: number, all?: 'proved' | 'unproved') {
  const first = clearest(seen);
  const ordered = [first, ...seen.filter((each) => each !== first)];
  const survivors = ordered.flatMap(({ row, call }) => (all ? row[all] : [call]).map((each) => survivorOf(row, each)));
  const facts = shown(counted, seen, tried);
  // Tests that grow weaker on a row let more of its mutants through.
  const paid = seen.map(({ row }) => [`row-${numberOf(row)}`, row[all ?? 'proved'].length]);
  return { ...facts, survivors, extent: { ...facts.extent, 'paid on': Object.fromEntries(paid) } };
}

export function survivorOf({ line }: JudgedRow, { value, difference }: CodeCall): Survivor {
  const [before, after] = differingParts(line.record.gold.text.split('\n'), value.split('\n'), 0);
  return { row: line.record.row, before: before.join('\n').trim(), after: after.join('\n').trim(), ...difference };
}
