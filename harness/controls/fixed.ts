import { MustfailError } from '../base/error.js';
import { createRandom } from '../base/random.js';
import { unbudgeted } from '../spec/budget.js';
import { artifactOf } from '../spec/bytes.js';
import type { Example, Spec } from '../spec/types.js';
import { keywordControls } from './keywords.js';
import { difference, partAt, withPart } from './parts.js';
import { given, violationsAt } from './per-clause.js';
import { isOpen, madeFrom, prove } from './prove.js';
import { schemaCandidates } from './schema/candidates.js';
import { brokenBy, type Drawing, isMendedLast, pathsOf, siteOf } from './site.js';
import type { DrawnControl } from './types.js';

const MAX_KEYWORDS = 100;

const cache = new WeakMap<Spec, DrawnControl | undefined>();

/** The one bad artifact that is the same in every run. It breaks as many clauses as it can. */
export function fixedControl(spec: Spec): DrawnControl {
  const control = findFixed(spec);
  if (control) return control;
  throw new MustfailError(
    'input',
    `No artifact was found that breaks spec "${spec.data.id}". Give a clause some "violations".`,
  );
}

/** The fixed control as a verifier sees it. */
export function fixedExample(spec: Spec): Example {
  const { bytes, context } = fixedControl(spec);
  return { artifact: artifactOf(spec, bytes), context };
}

export function findFixed(spec: Spec): DrawnControl | undefined {
  if (!cache.has(spec))
    cache.set(
      spec,
      unbudgeted(() => build({ spec, random: createRandom(0, 'fixed control'), depth: 'gate' })),
    );
  return structuredClone(cache.get(spec));
}

function build(drawing: Drawing): DrawnControl | undefined {
  const { spec } = drawing;
  const base = spec.data.examples[0] as Example;
  const fixed = { kind: 'fixed', label: 'fixed', expect: 'fail' } as const;
  const fallbacks = spec.data.artifact === 'text' ? [''] : [{}, null];
  const candidates = [
    madeFrom(spec, base, withKeywordsBroken(drawing, base, breakingMost(drawing, base))),
    ...spec.clauses
      .flatMap((clause) => given(drawing, clause).slice(0, 1))
      .map(({ bytes, context, base }) => ({ bytes, context, base })),
    ...fallbacks.map((artifact) => ({ ...madeFrom(spec, base, { ...base, artifact }), leeway: 'malformed' as const })),
  ];
  for (const candidate of candidates) {
    const control = prove(spec, { ...candidate, ...fixed });
    if (control) return control;
  }
  return undefined;
}

/** Takes, clause after clause, the first edit that adds to what is broken. */
function breakingMost(drawing: Drawing, base: Example): Example {
  const { spec } = drawing;
  let [worst, broken] = [base, [] as string[]];
  for (const clause of spec.clauses.toSorted((a, b) => Number(isMendedLast(a)) - Number(isMendedLast(b)))) {
    const [path] = broken.includes(clause.id) ? [] : pathsOf(clause, worst);
    if (path === undefined) continue;
    const site = siteOf(drawing, clause, worst, path);
    for (const { value } of violationsAt(site)) {
      const edited = site.put(value);
      const now = brokenBy(spec, edited);
      if (now.length <= broken.length || isOpen(spec, edited, now)) continue;
      [worst, broken] = [edited, now];
      break;
    }
  }
  return worst;
}

/** Adds the edits that break a schema's keywords one by one, the innermost first so that none hides another. */
function withKeywordsBroken(drawing: Drawing, base: Example, start: Example): Example {
  const { spec } = drawing;
  let [worst, count] = [start, brokenBy(spec, start).length];
  const edits = keywordControls(drawing, [base], (bundle, goods) =>
    schemaCandidates(bundle, goods, { ...drawing, probes: false }),
  )
    .map(({ bytes }) => artifactOf(spec, bytes))
    .map((bad) => ({ bad, path: difference(base.artifact, bad) }))
    .sort((a, b) => b.path.length - a.path.length);
  for (const { bad, path } of edits.slice(0, MAX_KEYWORDS)) {
    const edited = { ...worst, artifact: withPart(worst.artifact, path, partAt(bad, path)) };
    const now = path.length === 0 ? 0 : brokenBy(spec, edited).length;
    if (now > count) [worst, count] = [edited, now];
  }
  return worst;
}
