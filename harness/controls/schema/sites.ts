import type { Json } from '../../base/json.js';
import { createRandom } from '../../base/random.js';
import type { Evaluate } from '../../spec/schema/evaluate.js';
import { kindOf } from '../../spec/schema/values.js';
import { grownSites } from './grow.js';
import { type Prover, untilSlow } from './prover.js';
import { rootSite, type SchemaSite, sitesBelow, useOf } from './site.js';

const SITES_A_USE = 200;
const TRIES = 3;
const MAX_USES = 20_000;
const GROWTH_STEPS = 3_000_000;

/** The given sites and all below them that their documents already have, nearest the top first. */
export function presentSites(tops: readonly SchemaSite[], evaluate: Evaluate): SchemaSite[] {
  const mayAdd = counter(SITES_A_USE);
  const sites = [...tops];
  for (const site of sites) sites.push(...sitesBelow(site, evaluate).filter((below) => mayAdd(useOf(below))));
  return sites;
}

export function exampleSites(goods: readonly Json[], prover: Prover): SchemaSite[] {
  return goods.flatMap((good) => presentSites([rootSite(prover.root, good)], prover.evaluate));
}

/** The sites of a document that lie in the last item of each list on their way. */
export function lastSites(good: Json, { root, evaluate }: Prover): SchemaSite[] {
  const mayAdd = counter(SITES_A_USE);
  const sites = [rootSite(root, good)];
  for (const site of sites) {
    const lastOfEach = new Map(sitesBelow(site, evaluate).map((below) => [useOf(below), below]));
    sites.push(...[...lastOfEach.values()].filter((below) => mayAdd(useOf(below))));
  }
  return sites;
}

/**
 * The sites of the examples, then one in a made-up document for each use of a subschema that they leave out.
 * It does not use the draw's seed, so every seed reaches the same subschemas.
 */
export function allSites(goods: readonly Json[], prover: Prover): SchemaSite[] {
  const sites = exampleSites(goods, prover);
  const reached = new Set(sites.map(useOf));
  const [mayGrow, mayAdd] = [counter(TRIES), counter(TRIES)];
  const add = (site: SchemaSite): void => {
    if (reached.has(useOf(site)) || reached.size >= MAX_USES || !mayAdd(useOf(site))) return;
    // A site with no valid value may owe that to its surroundings, so other ways to it stay open.
    if (site.value !== undefined) reached.add(useOf(site));
    sites.push(site);
  };
  for (const site of sites) {
    if (prover.steps() > GROWTH_STEPS) break;
    if (!mayGrow(`${useOf(site)}\0${kindOf(site.value ?? null)}`)) continue;
    for (const below of sitesBelow(site, prover.evaluate)) add(below);
    const grower = { prover, random: createRandom(sites.length, useOf(site)) };
    const growth = grownSites(site, (node) => !reached.has(useOf({ node, via: site.via })), grower);
    for (const below of untilSlow(growth)) add(below);
  }
  return sites;
}

/** Says yes the first few times that it is asked about a key. */
function counter(most: number): (key: string) => boolean {
  const counts = new Map<string, number>();
  return (key) => {
    const count = counts.get(key) ?? 0;
    counts.set(key, count + 1);
    return count < most;
  };
}
