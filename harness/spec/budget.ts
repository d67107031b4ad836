// Work is counted and never timed, so that a seed draws the same controls on any machine. A unit is about what it
// costs to look at one character.
import { type AST, parseRegExpLiteral, visitRegExpAST } from '@eslint-community/regexpp';
import type { Json } from '../base/json.js';

/** What it costs to visit one JSON value, to evaluate one subschema or read one decimal, and to mend one part. */
export const COST = { value: 40, step: 200, mend: 10_000 } as const;

class OverBudget extends Error {}

let left = Number.POSITIVE_INFINITY;

/** The result of `work`, which must be synchronous, or `undefined` as soon as it has spent more than `units`. */
export function withinBudget<T>(units: number, work: () => T): T | undefined {
  const outer = left;
  left = units;
  try {
    return work();
  } catch (error) {
    if (error instanceof OverBudget) return undefined;
    throw error;
  } finally {
    left = outer;
  }
}

/** For work whose result is cached. If it were charged, a draw would depend on the draws before it. */
export function unbudgeted<T>(work: () => T): T {
  return withinBudget(Number.POSITIVE_INFINITY, work) as T;
}

export function spend(units: number): void {
  left -= units;
  if (left < 0) throw new OverBudget();
}

export function spendOnValue(value: Json): void {
  if (Number.isFinite(left)) spend(sizeOf(value));
}

const sizes = new WeakMap<object, number>();

/** An edit shares most of its parts with what it was made from, so sizes are remembered. */
function sizeOf(value: Json): number {
  if (typeof value !== 'object' || value === null) return COST.value + (typeof value === 'string' ? value.length : 0);
  const size = sizes.get(value) ?? Object.values(value).reduce<number>((sum, part) => sum + sizeOf(part), COST.value);
  sizes.set(value, size);
  return size;
}

/** Up to this length even a pattern that backtracks is cheap, and schemas cache their answers. */
const SHORT_TEXT = 1000;

/**
 * A repeat such as `[a-f]+` scans to the end of its run from each place at which a match can enter it, so on one long
 * run its cost is the square of the length. That is estimated here, before the pattern runs.
 */
export function spendOnMatch(regex: RegExp, text: string): void {
  if (!Number.isFinite(left) || text.length <= SHORT_TEXT) return;
  spend(text.length);
  for (const { run, entry } of repeatsOf(regex)) {
    const runs: string[] = text.match(run) ?? [];
    const scanned = runs.reduce((sum, { length }) => sum + (length * length) / 2, 0);
    const share = entry ? (text.match(entry)?.length ?? 0) / text.length : 1;
    spend(text.length + COST.value * runs.length + (scanned * share) / 2);
  }
}

/** What the repeat matches, and the characters that must stand before it, if the pattern names any. */
interface Repeat {
  run: RegExp;
  entry: RegExp | undefined;
}

const repeats = new WeakMap<RegExp, Repeat[]>();

function repeatsOf(regex: RegExp): Repeat[] {
  const found = repeats.get(regex) ?? [];
  if (repeats.has(regex)) return found;
  const compiled = (source: string): RegExp => new RegExp(source, `${regex.flags}g`);
  visitRegExpAST(parseRegExpLiteral(regex), {
    onQuantifierEnter(repeat) {
      if (repeat.max !== Number.POSITIVE_INFINITY || !isOneCharacter(repeat.element)) return;
      const before = elementsBefore(repeat);
      const isOpenEnded = (node: AST.Node): boolean => node.type !== 'Assertion' && /[*+]|,\}/.test(node.raw);
      if (before.some(({ raw }) => raw === '^') && !before.some(isOpenEnded)) return;
      const literal = before.slice(before.findLastIndex((node) => !isOneCharacter(node) && node.raw !== '\\b') + 1);
      const entry = literal.map(({ raw }) => raw).join('');
      found.push({ run: compiled(`${repeat.element.raw}+`), entry: entry ? compiled(entry) : undefined });
    },
  });
  repeats.set(regex, found);
  return found;
}

function isOneCharacter({ type }: AST.Node): boolean {
  return type.startsWith('Character');
}

function elementsBefore(node: AST.Node): AST.Node[] {
  const { parent } = node;
  if (parent === null) return [];
  const siblings: AST.Node[] = parent.type === 'Alternative' ? parent.elements : [node];
  return [...elementsBefore(parent), ...siblings.slice(0, siblings.indexOf(node))];
}
