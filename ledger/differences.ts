import { isDeepStrictEqual } from 'node:util';
import { jsonText } from '../harness/base/exact-json.js';
import { isObject } from '../harness/base/json.js';
import type { Ledger } from './figures/types.js';

/** One value in which two ledgers differ. A side that lacks it is `undefined`. */
export interface Difference {
  cell?: string;
  run?: string;
  /** Such as `shippedWrong`, or `frameworks.openai.guards.hash`. */
  figure: string;
  before: unknown;
  after: unknown;
}

/** A ledger, or any selection from one. */
export type Comparable = { cells?: { cell: string }[]; runs?: Ledger['runs']; [part: string]: unknown };

/** How the figures of two ledgers differ, cell by cell and run by run. Timings, digests and each cell's setup are left aside. */
export function figureDifferences(before: Ledger, after: Ledger): Difference[] {
  const figures = ({ cells, frameworks, total, runs }: Ledger): Comparable => ({
    cells: cells.map(({ setup: _setup, ...row }) => row),
    frameworks,
    total,
    // Whether a sandbox starts is a matter of the machine, and how often a client tries again one of timing.
    runs: runs.map(({ traffic: _traffic, ...run }) => run),
  });
  return [...differences(figures(before), figures(after), isTiming)];
}

function isTiming(value: unknown): boolean {
  return isObject(value) && value.as === 'latency_ms';
}

/** Every value in which two ledgers differ, but for the traces' digests and what `ignored` picks. */
export function* differences(
  before: Comparable,
  after: Comparable,
  ignored: (value: unknown) => boolean = () => false,
): Iterable<Difference> {
  const [a, b] = [split(before), split(after)];
  for (const [cell, ...pair] of paired(a.cells, b.cells)) {
    for (const difference of walk(...pair, [], ignored)) yield { cell, ...difference };
  }
  for (const [, one, other] of paired(a.runs, b.runs)) {
    const { cell, run } = (one ?? other) as Ledger['runs'][number];
    const [first, second] = [one, other].map((entry) => entry && { ...entry, traces: undefined });
    for (const difference of walk(first, second, [], ignored)) yield { cell, run, ...difference };
  }
  yield* walk(a.rest, b.rest, [], ignored);
}

function split({ cells = [], runs = [], ...rest }: Comparable): {
  cells: Map<string, unknown>;
  runs: Map<string, Ledger['runs'][number]>;
  rest: object;
} {
  return { cells: keyed(cells, ({ cell }) => cell), runs: keyed(runs, ({ cell, run }) => `${cell}/${run}`), rest };
}

/** A second item of one name gets a name of its own, so that it cannot hide behind the first. */
function keyed<T>(items: readonly T[], nameOf: (item: T) => string): Map<string, T> {
  const map = new Map<string, T>();
  for (const [index, item] of items.entries())
    map.set(map.has(nameOf(item)) ? `${nameOf(item)} (item ${index + 1})` : nameOf(item), item);
  return map;
}

function* paired<T>(a: Map<string, T>, b: Map<string, T>): Iterable<[string, T | undefined, T | undefined]> {
  for (const [name, item] of a) yield [name, item, b.get(name)];
  for (const [name, item] of b) if (!a.has(name)) yield [name, undefined, item];
}

function* walk(
  before: unknown,
  after: unknown,
  path: string[],
  ignored: (value: unknown) => boolean,
): Iterable<Difference> {
  if (ignored(before) || ignored(after) || isDeepStrictEqual(before, after)) return;
  const [a, b] = [before, after].map((value) => partsOf(value, path.at(-1)));
  if (!a || !b) return yield { figure: path.join('.') || 'the entry', before, after };
  for (const [name, ...pair] of paired(a, b)) yield* walk(...pair, [...path, name], ignored);
}

function partsOf(value: unknown, name: string | undefined): Map<string, unknown> | undefined {
  if (name === 'frameworks' && Array.isArray(value)) return keyed(value, (part) => String(part.framework));
  return isObject(value) ? new Map(Object.entries(value)) : undefined;
}

/** A value of a difference, short enough for a message. */
export function valueText(value: unknown): string {
  if (value === undefined) return 'absent';
  const text = jsonText(value);
  return text.length > 70 ? `${text.slice(0, 67)}…` : text;
}
