import type { ListedControl, Listing } from '../../audit/source.js';
import type { Answer, AuditPlan, Injected } from '../../audit/types.js';
import { canonicalJson, digestJson, digestText } from '../../base/digest.js';
import { MustfailError } from '../../base/error.js';
import type { Seed } from '../../base/random.js';
import { drawControls } from '../../controls/draw.js';
import { traitOf } from '../../controls/labels.js';
import type { ClausePart, Control, DrawnControl } from '../../controls/types.js';
import { bytesOf } from '../../spec/bytes.js';
import { same } from '../../spec/parts.js';
import type { Context, Example, Spec } from '../../spec/types.js';

export interface AuditControl extends Control {
  id: string;
  /** The bytes of the known-good artifact that it was made from. */
  base: string;
  /** The clause that a passing row of cases names. */
  named?: string;
}

/**
 * Why a call was made: to test, to see a wrong verdict again, to see that a verifier which crashed still runs, to be
 * the first of a new process, to try a smaller form, to try an artifact that only a judge would fall for, to find how far
 * past a limit it passes, or during a fault.
 */
export type Purpose =
  | { purpose: 'control' | 'again' | 'after-crash' | 'first' }
  | { purpose: 'shrink'; smaller: Control }
  | { purpose: 'judge-probe'; probe: Control }
  | { purpose: 'limit'; probe: Control; distance: number }
  | ({ purpose: 'fault' } & Injected);

/** What the verifier was given, if that is not the call's own control. */
export function variantOf(why: Purpose): Control | undefined {
  if (why.purpose === 'shrink') return why.smaller;
  return 'probe' in why ? why.probe : undefined;
}

/** One line of the evidence. `control` is an index in the controls. */
export type AuditCall = Purpose & Answer & { control: number };

/** A known-bad control whose rejection shows that its own clause is enforced. */
export function isolates({ expect, clause, breaks, kind, leeway }: Control): boolean {
  return expect === 'fail' && clause !== null && leeway !== 'open' && (breaks.length === 1 || kind === 'declared');
}

export interface Drawn {
  controls: AuditControl[];
  /** Every part of every pattern, tested or not. Cases and evidence of format 1 have none. */
  parts?: ClausePart[];
}

export function drawAll(spec: Spec, seed: Seed): Drawn {
  const kinds = ['clause', 'known-good', 'probe', 'declared'] as const;
  const { controls, parts } = drawControls(spec, { seed, kinds, depth: 'audit' });
  return { controls: controls.map(withId), parts };
}

export function withId(control: DrawnControl): AuditControl {
  return { ...control, id: digestJson([control.bytes, control.context, control.clause]).slice(0, 10) };
}

/** By clause and label, which is not the order in which they are asked. */
export function listingOf({ data }: Spec, controls: AuditControl[]): Listing {
  const places = new Map(data.clauses.map(({ id }, place) => [id as string | null, place]));
  const placeOf = ({ clause }: Control): number => places.get(clause) ?? -1;
  const byText = (a: string, b: string): number => Number(a > b) - Number(a < b);
  const listed = controls
    .toSorted((a, b) => placeOf(a) - placeOf(b) || byText(b.expect, a.expect) || byText(a.label, b.label))
    .map(
      ({ id, clause, expect, label, leeway, neighbour, bytes, base, context }): ListedControl => ({
        id,
        subject: clause ?? 'The artifact as a whole',
        expect,
        open: leeway === 'open' || (leeway === 'synthesised' && !neighbour) || traitOf(label) === 'disguise',
        label,
        artifact: bytes,
        base,
        context,
      }),
    );
  return { controls: listed, notes: [] };
}

/** The artifacts that stand in the spec itself: its examples, then the violations of its declared clauses. */
export function givenIn({ data }: Spec): (Example & { clause: string | null })[] {
  return [
    ...data.examples.map((example) => ({ ...example, clause: null })),
    ...data.clauses.flatMap((clause) =>
      clause.kind === 'declared' ? clause.violations.map((violation) => ({ ...violation, clause: clause.id })) : [],
    ),
  ];
}

/**
 * Controls as the evidence keeps them. A number in place of bytes or a context is the index of an artifact that stands in
 * the spec, which the plan holds already. `base` is an index in `bases`.
 */
export interface StoredControls extends Pick<Drawn, 'parts'> {
  bases: (string | number)[];
  controls: (Omit<AuditControl, 'bytes' | 'context' | 'base'> & {
    bytes: string | number;
    context: Context | number;
    base: number;
  })[];
}

export function storeControls(spec: Spec, { controls, parts }: Drawn): StoredControls {
  const given = givenIn(spec);
  const texts = new Map(given.map(({ artifact }, index) => [bytesOf(spec, artifact), index]));
  const contexts = new Map(given.map(({ context }, index) => [canonicalJson(context), index]));
  const bases = new Map([...new Set(controls.map(({ base }) => base))].map((base, index) => [base, index]));
  return {
    parts,
    bases: [...bases.keys()].map((base) => texts.get(base) ?? base),
    controls: controls.map((control) => ({
      ...control,
      bytes: texts.get(control.bytes) ?? control.bytes,
      context: contexts.get(canonicalJson(control.context)) ?? control.context,
      base: bases.get(control.base) as number,
    })),
  };
}

export function restoreControls(spec: Spec, { bases, controls }: StoredControls): AuditControl[] {
  const given = givenIn(spec);
  const textOf = (text: string | number): string =>
    typeof text === 'string' ? text : bytesOf(spec, heldIn(given, text).artifact);
  return controls.map(({ bytes, context, base, ...rest }) => ({
    ...rest,
    bytes: textOf(bytes),
    context: typeof context === 'number' ? heldIn(given, context).context : context,
    base: textOf(heldIn(bases, base)),
  }));
}

export function heldIn<T>(items: readonly T[], index: number): T {
  const item = items[index];
  if (item !== undefined) return item;
  throw new MustfailError(
    'format',
    'The evidence refers to something that it does not hold. Restore it, or audit again.',
  );
}

/** The indexes of the controls to run, in order. `reserve` calls are kept back from a bound that allows it. */
export function schedule(controls: AuditControl[], plan: AuditPlan, reserve: number): number[] {
  const round = plan.control === null ? baselineFirst(controls) : replayOf(controls, plan.control);
  const rounds = (count: number): number[] => Array.from({ length: count }, () => round).flat();
  if (plan.maxCalls === null) return rounds(plan.repeats);
  const ranks = ranksIn(round, controls);
  const essential = ranks.filter((rank) => rank <= 0).length;
  const budget = Math.min(plan.maxCalls, Math.max(essential, plan.maxCalls - reserve));
  if (budget >= round.length) return rounds(Math.min(plan.repeats, Math.ceil(budget / round.length))).slice(0, budget);
  const byWorth = [...round.keys()].sort((a, b) => (ranks[a] as number) - (ranks[b] as number));
  const chosen = new Set(byWorth.slice(0, budget));
  return round.filter((_, position) => chosen.has(position));
}

/** A known-good goes first, so that a verifier that cannot run at all shows at once. */
function baselineFirst(controls: AuditControl[]): number[] {
  const all = [...controls.keys()];
  const good = all.filter((index) => controls[index]?.expect === 'pass' && !controls[index].leeway);
  const baseline = good.find((index) => controls[index]?.label === 'example') ?? good[0];
  if (baseline === undefined) return all;
  // The only known-good also keeps its place, where it may follow a known-bad.
  return [baseline, ...all.filter((index) => index !== baseline || (good.length === 1 && index > 0))];
}

/**
 * A verifier that keeps state goes wrong only after an earlier call. So a replay first runs a control with the same
 * context and the opposite verdict, and for a bound also the control just inside it, by which this one is judged.
 */
function replayOf(controls: AuditControl[], id: string): number[] {
  const index = controls.findIndex((control) => control.id === id);
  const control = controls[index];
  if (control === undefined) {
    throw new MustfailError(
      'usage',
      `No control has the id "${id}". Use the spec and seed of the audit that named it.`,
    );
  }
  const other = controls.findIndex(
    ({ expect, leeway, context }) => expect !== control.expect && !leeway && same(context, control.context),
  );
  const neighbour = controls.findIndex(
    ({ bytes, context }) => control.neighbour === digestText(bytes) && same(context, control.context),
  );
  return [neighbour, other, index].filter((found) => found !== -1);
}

/** Lower is worth more: the baseline, then a known-bad for each clause, then the next of each sort in turn. */
function ranksIn(round: number[], controls: AuditControl[]): number[] {
  const seen = new Map<string, number>();
  return round.map((index, position) => {
    const control = controls[index] as AuditControl;
    const plain = isolates(control) && control.kind !== 'probe';
    const sort = JSON.stringify([control.expect, control.clause, plain]);
    const count = seen.get(sort) ?? 0;
    seen.set(sort, count + 1);
    return position === 0 ? -1 : count + (plain ? 0 : 1);
  });
}
