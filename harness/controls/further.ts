// Controls that lie further past a limit than one that a verifier passed, to find where its own limit is.

import type { Json } from '../base/json.js';
import { createRandom } from '../base/random.js';
import { artifactOf, bytesOf } from '../spec/bytes.js';
import { bandOf } from '../spec/text/band.js';
import type { Clause, ClauseData, Spec } from '../spec/types.js';
import { editorOf } from './edits/index.js';
import { difference, partAt, withPart } from './parts.js';
import { probeOf } from './probes.js';
import { prove } from './prove.js';
import { LIMITS } from './schema/limits.js';
import { type Drawing, pathsOf, siteOf } from './site.js';
import type { DrawnControl } from './types.js';

/** So far past a limit, a verifier has none. */
const FURTHEST = { size: 4096, amount: 100_000_000 };

interface Way {
  /** What one step is worth: a word, a character, an item or a hundredth. */
  unit: number;
  mostSteps: number;
  at(steps: number): DrawnControl | undefined;
}

/**
 * Looks for the furthest control past the limit that `passes`, to within one part in 64, in about a dozen calls. Each is
 * proved to break what `control` breaks, which lies just past that limit.
 */
export async function searchPastLimit(
  spec: Spec,
  control: DrawnControl,
  passes: (further: DrawnControl, distance: number) => Promise<boolean>,
): Promise<void> {
  const clause = spec.clauses.find(({ id }) => id === control.clause);
  const way = clause && (clause.data.kind === 'keyword' ? ofKeyword : ofClause)(spec, clause, control);
  if (!way) return;
  const passesAt = async (steps: number): Promise<boolean> => {
    const further = way.at(steps);
    return (
      further?.breaks.join('\0') === control.breaks.join('\0') && passes(further, Number((steps * way.unit).toFixed(2)))
    );
  };
  let [low, high] = [0, way.mostSteps];
  if (await passesAt(high)) return;
  while (high - low > Math.max(1, low / 64)) {
    const middle = Math.floor(high > 4 * (low + 1) ? Math.sqrt((low + 1) * high) : (low + high) / 2);
    if (await passesAt(middle)) low = middle;
    else high = middle;
  }
}

/** The clause's own editor makes the artifact that would lie on the limit, if that were moved out. */
function ofClause(spec: Spec, clause: Clause, { label, base, bytes, context }: DrawnControl): Way | undefined {
  const { data } = clause;
  const isMax = label === 'past-max';
  const good = { artifact: artifactOf(spec, base), context };
  const drawing = (): Drawing => ({ spec, random: createRandom(1, 'controls/further'), depth: 'audit' });
  const path = pathsOf(clause, good).find(
    (at) => !siteOf(drawing(), clause, good, at).holds(partAt(artifactOf(spec, bytes), at) ?? null),
  );
  if (!path) return undefined;
  const wayOf = (unit: number, mostSteps: number, moved: (steps: number) => Partial<ClauseData>): Way => ({
    unit,
    mostSteps,
    at(steps) {
      const site = siteOf(drawing(), clause, good, path);
      for (const edit of editorOf(data)?.probes({ ...site, data: clause.with(moved(steps)).data }) ?? []) {
        if (edit.label === (isMax ? 'at-max' : 'at-min'))
          return probeOf(drawing(), clause, good, site, {
            label: isMax ? 'past-max' : 'past-min',
            value: edit.value,
          })[0];
      }
      return undefined;
    },
  });
  if (data.kind === 'near') {
    const { target, high } = bandOf(data, context);
    return wayOf(0.01, FURTHEST.amount, (steps) => ({
      within: high
        .minus(target)
        .plus(steps / 100)
        .toNumber(),
    }));
  }
  if (data.kind !== 'words' && data.kind !== 'chars') return undefined;
  const { min = 0, max = 0 } = data;
  return isMax
    ? wayOf(1, FURTHEST.size, (steps) => ({ max: max + steps }))
    : wayOf(1, Math.max(1, min - 1), (steps) => ({ min: min - steps }));
}

/** The part that the control changed is changed further. The control itself counts as the first step. */
function ofKeyword(spec: Spec, { id }: Clause, control: DrawnControl): Way | undefined {
  const { outward, size } = LIMITS[id.slice(id.lastIndexOf('/') + 1)] ?? {};
  const [good, bad] = [artifactOf(spec, control.base), artifactOf(spec, control.bytes)];
  const typeOf = (part: Json | undefined): string => (Array.isArray(part) ? 'array' : typeof part);
  const changed = difference(good, bad);
  const paths = [...Array(changed.length + 1).keys()].map((length) => changed.slice(0, length));
  const path = paths.findLast((at) => typeOf(partAt(bad, at)) === (size?.type ?? 'number'));
  if (!outward || !path) return undefined;
  const part = partAt(bad, path);
  const wayOf = (unit: number, mostSteps: number, moved: (by: number) => Json): Way => ({
    unit,
    mostSteps,
    at: (steps) => prove(spec, { ...control, bytes: bytesOf(spec, withPart(bad, path, moved(outward * (steps - 1)))) }),
  });
  if (typeof part === 'number') {
    const unit = Number.isInteger(part) ? 1 : 0.01;
    return wayOf(unit, FURTHEST.amount, (by) => Number((part + by * unit).toPrecision(15)));
  }
  if (typeof part !== 'string' && !Array.isArray(part)) return undefined;
  const items: Json[] = [...part];
  return wayOf(1, outward > 0 ? FURTHEST.size : items.length + 1, (by) => {
    const resized = Array.from({ length: items.length + by }, (_, index) => items[index] ?? items.at(-1) ?? null);
    return typeof part === 'string' ? resized.join('') : resized;
  });
}
