import type { Json } from '../base/json.js';
import { pathOf } from '../base/pointer.js';
import { COST, spend } from '../spec/budget.js';
import type { Clause, Example } from '../spec/types.js';
import { editorOf } from './edits/index.js';
import type { Site } from './edits/types.js';
import { type Path, partAt, withPart, withParts } from './parts.js';
import { brokenBy, type Drawing, mendingTurn, pathsOf, siteOf } from './site.js';

const FEW_PARTS = 8;

/** The artifact edited until it breaks no clause, or none but `aim`. `undefined` if that cannot be done. */
export function repair(drawing: Drawing, example: Example, aim?: Clause): Example | undefined {
  const { spec } = drawing;
  let current = example;
  for (let round = 0; round < 4; round++) {
    const broken = brokenBy(spec, current);
    const others = spec.clauses.filter(({ id }) => id !== aim?.id && broken.includes(id));
    if (others.length === 0) return aim === undefined || broken.includes(aim.id) ? current : undefined;
    const before = current;
    for (const clause of others.sort((a, b) => mendingTurn(a) - mendingTurn(b)))
      current = mend(drawing, clause, current, aim);
    if (current === before) break;
  }
  return undefined;
}

function mend(drawing: Drawing, clause: Clause, start: Example, aim: Clause | undefined): Example {
  if (editorOf(clause.data) === undefined) return start;
  const alone = clause.with({ at: undefined });
  const broken = pathsOf(clause, start).filter((path) =>
    alone.check(partAt(start.artifact, path) ?? null, start.context),
  );
  if (broken.length > FEW_PARTS && aim === undefined) return mendApart(drawing, clause, start, broken);
  let example = start;
  for (const path of broken) {
    const site = siteOf(drawing, clause, example, path, aim);
    const value = mendAt(site);
    if (value !== undefined) example = site.put(value);
  }
  return example;
}

function mendAt(site: Site): Json | undefined {
  for (const value of editorOf(site.data)?.mends(site) ?? []) if (site.holds(value) && site.keeps(value)) return value;
  return undefined;
}

/**
 * Judging each of many mends on the whole artifact would take quadratic time, so each is judged on an artifact whose
 * lists hold only the item in question. The next round of `repair` judges the whole.
 */
function mendApart(drawing: Drawing, clause: Clause, { artifact, context }: Example, paths: Path[]): Example {
  spend(paths.length * COST.mend);
  const stars = pathOf(clause.data.at ?? '').flatMap((step, index) => (step === '*' ? [index] : []));
  const changes = paths.flatMap((path): [Path, Json][] => {
    const short = path.map((step, index) => (stars.includes(index) ? 0 : step));
    const narrowed = stars.reduce(
      (rest, star) => withPart(rest, short.slice(0, star), [partAt(artifact, path.slice(0, star + 1)) ?? null]),
      artifact,
    );
    const value = mendAt(siteOf(drawing, clause, { artifact: narrowed, context }, short));
    return value === undefined ? [] : [[path, value]];
  });
  return { artifact: withParts(artifact, changes), context };
}
