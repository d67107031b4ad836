import type { Json } from '../../base/json.js';
import type { Assertion } from '../../spec/schema/assertions.js';
import type { SchemaCandidate } from './candidate.js';
import { type Grower, refit } from './grow.js';
import { LIMITS, type Limit, sized } from './limits.js';
import { assertionsAt, type Site } from './site.js';
import { numbersNear } from './synthesis/numbers.js';

/** The valid document nearest to a limit, with its neighbour one step inside. */
export function* boundProbes(pointer: string, site: Site, grower: Grower): Generator<SchemaCandidate> {
  const assertion = site.node.assertions.find((other) => other.pointer === pointer);
  const limit = assertion && LIMITS[assertion.keyword];
  if (!assertion || !limit) return;
  const [value, neighbour] = nearestInside(site, assertion, limit, grower);
  if (value === undefined) return;
  const good = { pointer, base: site.base, expect: 'pass', kind: 'probe', leeway: 'synthesised' } as const;
  const label = limit.outward > 0 ? 'at-max' : 'at-min';
  if (neighbour === undefined) return yield { ...good, value, label };
  yield { ...good, value, label, neighbour };
  yield { ...good, value: neighbour, label: 'inside-bound' };
}

function nearestInside(
  site: Site,
  { argument }: Assertion,
  { size, outward }: Limit,
  grower: Grower,
): (Json | undefined)[] {
  const limit = Number(argument);
  if (size) {
    const at = refit(site, { also: sized(size, limit) }, grower);
    const inside = at && limit - outward >= 0 ? refit(at, { also: sized(size, limit - outward) }, grower) : undefined;
    return [at?.base, inside?.base];
  }
  // A verifier with exact integers reads a larger limit otherwise than JavaScript does.
  if (Math.abs(limit) > Number.MAX_SAFE_INTEGER) return [];
  return numbersNear(limit, assertionsAt(site)).slice(0, 4).map(site.put).filter(grower.judge.accepts);
}
