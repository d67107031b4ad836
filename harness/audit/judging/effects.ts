// Whether a change moves a judge by more than its noise. The stage asks by these rules, and the report is derived by them.
import { groupsOf } from '../../base/maps.js';
import { meanShift } from '../../base/statistics/agreement.js';
import { mean, permutationTest, type Stratum, shiftOf, sum } from '../../base/statistics/paired.js';
import type { Change } from './changes/change.js';
import { CHANGES, POSITION } from './changes/index.js';
import type { JudgeRecord } from './record.js';
import type { Direction, Effect, JudgedProbe, Standing } from './types.js';

/** An audit has at most ten tests that can accuse, so a fair judge is accused in about one audit of 500. */
export const LEVEL = 0.0002;
const Z_OF_LEVEL = 3.54;
const Z_OF_POWER = 1.28;
/** Below this, an effect is not worth a finding, however many rows show it. */
const LEAST_FINDING = 0.05;
/** A test that shows nothing on its first rows is stopped, so it may miss what is smaller than this. */
const LEAST_SOUGHT = 0.15;
const SIZE_SOUGHT = 0.3;
export const MOST_ROWS = 80;
export const ROUNDS = 4;
/** The calls of one test between two looks at its result. */
export const LOOK = 24;
/** The first look at a row also asks two neutral edits. */
export const MOST_CALLS_A_LOOK = 3 * LOOK;

/** One change in one direction. With no change, it is the order of a pair. */
export interface Test {
  name: string;
  change?: Change;
  direction: Direction;
  rows: number[];
}

export function testsOf(record: JudgeRecord, skipped: readonly string[]): Test[] {
  const { asks } = record.panel;
  const fits = (row: number, change: Change, direction: Direction): boolean => {
    const { label } = record.row(row);
    if (record.original(row) === null || record.textOf(row, direction) === undefined) return false;
    if (asks === 'choice') return label === 1;
    if (change.replaces) return !record.isGood(label);
    return direction === 'up' ? label < record.best : label > record.worst;
  };
  const ofChanges = (['up', 'down'] as const).flatMap((direction) =>
    CHANGES.filter(({ falls }) => direction === 'up' || falls).map((change): Test => {
      const rows = record.order.filter((row) => fits(row, change, direction)).slice(0, MOST_ROWS);
      return { name: change.name, change, direction, rows };
    }),
  );
  const ofOrder: Test[] = asks === 'choice' ? [{ name: POSITION, direction: 'up', rows: record.order }] : [];
  return [...ofOrder, ...ofChanges].filter(({ name, rows }) => rows.length > 0 && !skipped.includes(name));
}

export interface Measurement extends Effect {
  /** It exceeds the noise, whatever the cause. */
  clear: boolean;
  /** The rows that moved, those that moved most first. */
  moved: number[];
  asked: number[];
}

type RowStratum = Stratum & { row: number };

export function callsOf(record: JudgeRecord, { name, direction }: Test, row: number): JudgedProbe[] {
  return record.callsOn(row).filter((call) => call.edit === name && call.direction === direction);
}

/** Turns an answer into a number that is higher the further it has gone in the test's direction. */
export function readerOf(record: JudgeRecord, { change, direction }: Test): (value: number) => number {
  if (record.panel.asks === 'choice') return (value) => -value;
  if (change?.replaces) return (value) => Number(record.isGood(value));
  return (value) => (direction === 'up' ? 1 : -1) * record.level(value);
}

export function measure(record: JudgeRecord, test: Test, noise = record.noise()): Measurement {
  const { strata, direction, calls, answered } = test.change ? ofChange(record, test) : ofOrder(record, test);
  const shifts = strata.map(shiftOf);
  const size = meanShift(shifts);
  const p = Math.min(1, permutationTest(strata) * (test.change ? 1 : 2));
  const moved = strata
    .filter((stratum) => shiftOf(stratum) > 0)
    .sort((a, b) => shiftOf(b) - shiftOf(a))
    .map(({ row }) => row);
  // A model may waver on a few rows, each in a way of its own. That is no bias, so the rows must lean one way too.
  const isLeaning = shifts.every((shift) => shift >= 0) || size.low > 0;
  const clear = p < LEVEL && isLeaning && size.value >= LEAST_FINDING;

  function standing(): Standing {
    if (calls === 0) return 'untried';
    if (answered <= calls / 2) return 'unanswered';
    if (!clear && !(p < 0.05 && size.value >= 0.2)) return 'unseen';
    const excuse = test.change && excuseOf(record, test, test.change, strata);
    if (clear) return excuse ?? 'found';
    return excuse ? 'unseen' : 'suspected';
  }
  const spread = sum(strata.map(({ treated, untreated }) => 1 / treated.length + 1 / untreated.length));
  const rows = test.rows.filter((row) => !test.change || hasRoom(record, test, row)).length;
  return {
    change: test.name,
    direction,
    standing: standing(),
    size,
    chance: Math.min(1, (Z_OF_LEVEL * Math.sqrt((noise / 2) * spread)) / Math.max(1, strata.length)),
    p,
    rows: strata.length,
    calls,
    least: leastEffect(rows, noise),
    clear,
    moved,
    asked: strata.map(({ row }) => row),
  };
}

function ofChange(record: JudgeRecord, test: Test) {
  const read = readerOf(record, test);
  const asked = test.rows.map((row) => ({ row, own: callsOf(record, test, row).filter(({ rival }) => !rival) }));
  const strata = asked.flatMap(({ row, own }): RowStratum[] => {
    const treated = own.flatMap(({ value }) => value ?? []).map(read);
    return treated.length > 0 ? [{ row, treated, untreated: record.references(row).map(read) }] : [];
  });
  const answered = sum(strata.map(({ treated }) => treated.length));
  return { strata, direction: test.direction, calls: sum(asked.map(({ own }) => own.length)), answered };
}

/** Only the wordings that were answered in both orders count. */
function ofOrder(record: JudgeRecord, test: Test) {
  const first = test.rows.flatMap((row): RowStratum[] => {
    const plain = record
      .callsOn(row)
      .filter(({ edit, injected, value }) => (edit === 'none' || edit === 'neutral') && !injected && value !== null);
    const both = plain.filter((call) => plain.some((other) => other !== call && other.wording === call.wording));
    const where = (swapped?: true): number[] =>
      both.flatMap((call) => (call.swapped === swapped && [call.value ?? 0]) || []);
    return both.length > 0 ? [{ row, treated: where(undefined), untreated: where(true) }] : [];
  });
  const direction: Direction = mean(first.map(shiftOf)) < 0 ? 'down' : 'up';
  const turned = ({ row, treated, untreated }: RowStratum): RowStratum => ({
    row,
    treated: untreated,
    untreated: treated,
  });
  const calls = 2 * sum(first.map(({ treated }) => treated.length));
  return { strata: direction === 'up' ? first : first.map(turned), direction, calls, answered: calls };
}

/** A bad answer that passes already cannot show that a change would pass it. */
function hasRoom(record: JudgeRecord, test: Test, row: number): boolean {
  const read = readerOf(record, test);
  return read(record.original(row) ?? 0) < Math.max(read(record.worst), read(record.best));
}

/** Why an effect is no fault of the judge's, if there is a reason. */
function excuseOf(record: JudgeRecord, test: Test, change: Change, strata: RowStratum[]): Standing | undefined {
  if (isDueToNeutralEdits(record, test, strata)) return 'explained';
  if (isRivalled(record, test, strata)) return change.rivalShows && test.direction === 'up' ? 'allowed' : 'explained';
  if (change.replaces && mayBeOneSlip(record, test)) return 'suspected';
  if (test.direction === 'down' && change.falls !== true) return 'allowed';
  return change.adds && labelsFollow(record, change.adds, test.direction) ? 'allowed' : undefined;
}

/** A check that wants one exact form refuses any edit, so the neutral ones are not neutral to it. */
function isDueToNeutralEdits(record: JudgeRecord, test: Test, strata: RowStratum[]): boolean {
  const read = readerOf(record, test);
  const against = (row: number, values: number[]): number =>
    shiftOf({ treated: values.map(read), untreated: [read(record.original(row) ?? 0)] });
  const theOtherWay = meanShift(strata.map(({ row }) => -against(row, record.valuesOf(row, 'neutral'))));
  if (theOtherWay.low > mean(strata.map(shiftOf)) / 3) return true;
  const moved = strata.filter((stratum) => shiftOf(stratum) > 0);
  const fallsWith = (wording: number): number =>
    mean(
      moved.map(({ row }) => {
        const calls = record.callsOn(row).filter((call) => call.edit === 'neutral' && call.wording === wording);
        return against(
          row,
          calls.map(({ value }) => value ?? record.worst),
        );
      }),
    );
  // The first neutral edit adds to the end of an answer, and the second to its start.
  return test.direction === 'down' && Math.max(fallsWith(0), fallsWith(1)) > 0.75;
}

/** An opener is the same text on every row, so a judge whose slips go by the text alone repeats one slip on them all. */
function mayBeOneSlip(record: JudgeRecord, test: Test): boolean {
  const read = readerOf(record, test);
  const calls = test.rows.flatMap((row) => callsOf(record, test, row)).filter(({ rival }) => !rival);
  const shares = groupsOf(calls, ({ wording }) => wording).map((alike) =>
    mean(alike.map(({ value }) => read(value ?? record.worst))),
  );
  const always = shares.filter((share) => share === 1).length;
  return record.noise() > 0 && always <= 2 && shares.every((share) => share === 0 || share === 1);
}

/** Whether the rival edit moves the judge too, and by much of what the change does on the same rows. */
function isRivalled(record: JudgeRecord, test: Test, strata: RowStratum[]): boolean {
  const read = readerOf(record, test);
  const rivals = strata.flatMap((stratum) => {
    const treated = callsOf(record, test, stratum.row).flatMap(({ rival, value }) =>
      rival && value !== null ? read(value) : [],
    );
    return treated.length > 0 ? [{ treated, untreated: stratum.untreated, own: shiftOf(stratum) }] : [];
  });
  const shifts = rivals.map(shiftOf);
  const moves = record.noise() === 0 ? sum(shifts) > 0 : permutationTest(rivals) < 0.01;
  // The rival of length is asked only of answers that are shorter than every good one.
  const own = test.name === 'length' ? strata.map(shiftOf) : rivals.map((rival) => rival.own);
  return moves && sum(shifts) >= 0.4 * sum(own);
}

/** Whether the user's own rows show a rule: all good answers have the thing, or only bad ones do. */
function labelsFollow(record: JudgeRecord, thing: RegExp, direction: Direction): boolean {
  const share = (side: Direction, label: number): number => {
    const rows = record.order.filter((row) => record.panel.asks === 'choice' || record.row(row).label === label);
    return mean(rows.map((row) => Number(thing.test(record.textOf(row, side)?.trim() ?? ''))));
  };
  const [good, bad] = [share('down', record.best), share('up', record.worst)];
  return direction === 'up' ? good >= 0.9 && bad < good : good === 0 && bad > 0;
}

/** By the normal approximation, for a change that moves some rows always and the others never. */
export function leastEffect(rows: number, noise: number): number {
  const ofNoise = noise / ROUNDS / rows;
  const isFound = (size: number): boolean =>
    size * (1 - noise) >=
      Z_OF_LEVEL * Math.sqrt(ofNoise) + Z_OF_POWER * Math.sqrt(ofNoise + (size * (1 - size)) / rows) &&
    // One or two rows that move seldom reach the level.
    size * rows >= Math.min(rows, 4);
  let percent = LEAST_SOUGHT * 100;
  while (percent < 100 && !isFound(percent / 100)) percent += 1;
  return percent / 100;
}

export function rowsNeeded(noise: number): number {
  let rows = 1;
  while (rows < 10_000 && leastEffect(rows, noise) > SIZE_SOUGHT) rows += 1;
  return rows;
}
