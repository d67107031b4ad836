import { digestText } from '../base/digest.js';
import { createRandom } from '../base/random.js';
import { withinBudget } from '../spec/budget.js';
import { SlowPatternError } from '../spec/pattern.js';
import type { Clause, Example, Spec } from '../spec/types.js';
import { barelyGoodProbes } from './barely-good.js';
import { liveBase, varied } from './bases.js';
import { editorOf } from './edits/index.js';
import { forEveryExample } from './every-example.js';
import { extremeProbes } from './extremes.js';
import { findFixed } from './fixed.js';
import { gapProbes } from './gaps.js';
import { keywordControls, keywordParts } from './keywords.js';
import { knownGood } from './known-good.js';
import { isSwitchable, traitOf } from './labels.js';
import { notFiniteProbes } from './not-finite.js';
import { arrange } from './order.js';
import { given, perClause } from './per-clause.js';
import { partProbes, probesOf, wholeProbes } from './probes.js';
import { schemaCandidates } from './schema/candidates.js';
import { type Drawing, pathsOf } from './site.js';
import { surroundingProbes } from './surroundings.js';
import type { ControlKind, Draw, DrawnControl, DrawOptions } from './types.js';

/** On how many examples an audit runs the variations. */
const VARIED_EXAMPLES = 3;
const DRAWS_FOR_A_BOUND = 20;
/** The work that one live artifact may cause, in the units of `spec/budget.ts`. */
const LIVE_BUDGET = 100_000_000;

interface LiveDrawing extends Drawing {
  live: Example | undefined;
}

/** The controls of one verification or audit, each proved against the spec. The same seed gives the same bytes. */
export function drawControls(spec: Spec, options: DrawOptions): Draw {
  if (!options.live) return draw(spec, options);
  try {
    const drawn = withinBudget(LIVE_BUDGET, () => draw(spec, options));
    if (drawn) return drawn;
  } catch (error) {
    if (!(error instanceof SlowPatternError)) throw error;
  }
  return { ...draw(spec, { ...options, live: undefined }), fromExamples: 'over-budget' };
}

function draw(spec: Spec, { seed, kinds, live, depth }: DrawOptions): Draw {
  const wanted = (...some: ControlKind[]): boolean => some.some((kind) => kinds.includes(kind));
  const drawing = (purpose: string): Drawing => ({ spec, depth, random: createRandom(seed, `controls/${purpose}`) });
  const base = live && wanted('clause', 'probe') ? liveBase(drawing('live'), live) : undefined;
  const source = (purpose: string): LiveDrawing => ({ ...drawing(purpose), live: base });

  const forClauses = source('clause');
  const isolated = wanted('clause', 'declared')
    ? spec.clauses.flatMap((clause) => clauseControls(forClauses, clause, wanted('clause')))
    : [];
  const ofSchemas = wanted('clause', 'probe') ? schemaControls(source('schema'), wanted('probe')) : [];
  const audit = depth === 'audit';
  const deep = audit && wanted('probe') ? deepProbes(source) : { controls: [], parts: [] };
  const controls = [
    ...(wanted('fixed') ? [findFixed(spec) ?? []].flat() : []),
    ...isolated,
    ...ofSchemas,
    ...(wanted('known-good') ? goodControls(source('known-good'), wanted('clause')) : []),
    ...(wanted('probe') ? probes(source('probe')) : []),
    ...deep.controls,
    ...(audit && wanted('clause') ? forEveryExample(drawing('examples'), [...isolated, ...ofSchemas]) : []),
  ].filter(
    ({ kind, label }) =>
      (wanted(kind) || kind === 'declared') && !(isSwitchable(label) && spec.data.variations[label] === false),
  );

  const aimedAt = new Set(
    controls.filter(({ kind }) => kind === 'clause' || kind === 'declared').map(({ clause }) => clause),
  );
  return {
    controls: arrange(depth === 'gate' ? decisive(controls) : controls, drawing('order').random),
    notIsolated: wanted('clause') ? spec.clauses.map(({ id }) => id).filter((id) => !aimedAt.has(id)) : [],
    ...(live && !base && wanted('clause', 'probe') && { fromExamples: 'not-repaired' }),
    parts: deep.parts,
  };
}

/** Good artifacts to start from, the best first: the live one, then each example with fresh values. */
function* basesOf(source: LiveDrawing): Generator<Example> {
  if (source.live) yield source.live;
  for (const example of source.random.shuffle(source.spec.data.examples).slice(0, 20)) yield varied(source, example);
}

function clauseControls(source: LiveDrawing, clause: Clause, generated: boolean): DrawnControl[] {
  const own = given(source, clause);
  const audit = source.depth === 'audit';
  const rounds = !generated || !editorOf(clause.data) ? 0 : audit ? 2 : 1;
  const made = Array.from({ length: rounds }, () => perClause(source, clause, basesOf(source), audit ? 2 : 1)).flat();
  if (audit) return [...own, ...made];
  const alone = own.filter(({ kind }) => kind !== 'probe');
  return [...(alone.length > 0 ? [source.random.pick(alone)] : []), ...made];
}

function schemaControls(source: LiveDrawing, withProbes: boolean): DrawnControl[] {
  const { examples, schemas } = source.spec.data;
  if (Object.keys(schemas).length === 0) return [];
  const [first] = basesOf(source);
  const fresh = first && !examples.includes(first) ? [first] : [];
  return keywordControls(source, [...fresh, ...examples], (bundle, goods) =>
    schemaCandidates(bundle, goods, { ...source, probes: withProbes }),
  );
}

/** Only the user can vouch for an artifact, so these come from the examples even where there is a live one. */
function goodControls(source: LiveDrawing, withBad: boolean): DrawnControl[] {
  const { spec, random, depth } = source;
  const examples = random.shuffle(spec.data.examples);
  const fresh = examples.slice(0, depth === 'audit' ? VARIED_EXAMPLES : 1).map((example) => varied(source, example));
  const plain = depth === 'audit' ? spec.data.examples.flatMap((example) => knownGood(source, example, false)) : [];
  const goods = [...plain, ...fresh.flatMap((example) => knownGood(source, example, true))];
  // A known-bad under the same context exposes a verifier that caches by context or keeps an earlier failure.
  for (const clause of withBad ? random.shuffle(spec.clauses) : []) {
    const bad = perClause(source, clause, fresh.slice(0, 1), 1);
    if (bad.length > 0) return [...goods, ...bad];
  }
  return goods;
}

/** The first base that has what the clause is about, if any has. */
function firstBase(source: LiveDrawing, clause?: Clause): Example[] {
  for (const base of basesOf(source)) if (!clause || pathsOf(clause, base).length > 0) return [base];
  return [];
}

/** The probes that only an audit pays for: a pattern's parts, other surroundings, extreme values, what is barely good, and the spec's gaps. */
function deepProbes(source: (purpose: string) => LiveDrawing): Pick<Draw, 'controls' | 'parts'> {
  const forParts = source('parts');
  const tested = forParts.spec.clauses
    .filter(({ data }) => editorOf(data)?.parts)
    .flatMap((clause) => firstBase(forParts, clause).map((base) => partProbes(forParts, clause, base)));
  return {
    controls: [
      ...tested.flatMap(({ controls }) => controls),
      ...surroundingProbes(source('surroundings')),
      ...extremeProbes(source('extremes')),
      ...barelyGoodProbes(source('barely good')),
      ...notFiniteProbes(source('not finite')),
      ...gapProbes(source('gaps')),
    ],
    parts: [...tested.flatMap(({ parts }) => parts), ...keywordParts(forParts)],
  };
}

function probes(source: LiveDrawing): DrawnControl[] {
  const edges = source.spec.clauses
    .filter(({ data }) => editorOf(data))
    .flatMap((clause) => firstBase(source, clause).flatMap((base) => probesOf(source, clause, base)));
  const whole = firstBase(source).flatMap((base) => wholeProbes(source, base));
  return [...edges, ...whole, ...source.spec.clauses.flatMap((clause) => firmBound(source, clause, edges))];
}

/**
 * A verifier may fairly miss a bound through floating point, and then a probe on it can only warn. Where that is so of
 * all a clause's bounds, other context values are drawn until one bound can show a `<` written for `<=`.
 */
function firmBound(source: LiveDrawing, clause: Clause, drawn: DrawnControl[]): DrawnControl[] {
  const isOnBound = (control: DrawnControl): boolean =>
    control.clause === clause.id && traitOf(control.label) === 'on-bound';
  const isFirm = (control: DrawnControl): boolean => isOnBound(control) && control.leeway !== 'open';
  if (source.depth === 'gate' || !drawn.some(isOnBound) || drawn.some(isFirm)) return [];
  for (let draw = 0; draw < DRAWS_FOR_A_BOUND; draw++) {
    const probes = probesOf(source, clause, varied(source, source.random.pick(source.spec.data.examples)));
    if (probes.some(isFirm)) return probes.filter((probe) => isFirm(probe) || probe.label === 'inside-bound');
  }
  return [];
}

/** A gate refuses only on a wrong verdict, so it does not pay for a probe that could at most warn. */
function decisive(controls: DrawnControl[]): DrawnControl[] {
  const neighbours = new Set(controls.map(({ neighbour }) => neighbour));
  return controls.filter(({ kind, leeway, neighbour, bytes }) => {
    if (leeway === 'open') return kind === 'clause' || kind === 'fixed';
    return leeway !== 'synthesised' || neighbour !== undefined || neighbours.has(digestText(bytes));
  });
}
