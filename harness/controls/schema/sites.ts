import type { Json } from '../../base/json.js';
import { createRandom } from '../../base/random.js';
import type { Evaluate } from '../../spec/schema/evaluate.js';
import { kindOf } from '../../spec/schema/values.js';
import { sitesBelow } from './descend.js';
import { grownSites } from './grow.js';
import { type Judge, untilSlow } from './judge.js';
import { rootSite, type Site, useOf } from './site.js';

const SITES_A_USE = 200;
const TRIES = 3;
const MAX_USES = 20_000;
const GROWTH_STEPS = 3_000_000;

/** The given sites and all below them that their documents already have, nearest the top first. */
export function presentSites(tops: readonly Site[], evaluate: Evaluate): Site[] {
  const mayAdd = counter(SITES_A_USE);
  const sites = [...tops];
  for (const site of sites) sites.push(...sitesBelow(site, evaluate).filter((below) => mayAdd(useOf(below))));
  return sites;
}

export function exampleSites(goods: readonly Json[], judge: Judge): Site[] {
  return goods.flatMap((good) => presentSites([rootSite(judge.root, good)], judge.evaluate));
}

/**
 * The sites of the examples, then one in a made-up document for each use of a subschema that they leave out.
 * No seed has a say, so that what is reached for one seed is reached for all.
 */
export function allSites(goods: readonly Json[], judge: Judge): Site[] {
  const sites = exampleSites(goods, judge);
  const reached = new Set(sites.map(useOf));
  const [mayGrow, mayAdd] = [counter(TRIES), counter(TRIES)];
  const add = (site: Site): void => {
    if (reached.has(useOf(site)) || reached.size >= MAX_USES || !mayAdd(useOf(site))) return;
    // A site with no valid value may owe that to its surroundings, so other ways to it stay open.
    if (site.value !== undefined) reached.add(useOf(site));
    sites.push(site);
  };
  for (const site of sites) {
    if (judge.steps() > GROWTH_STEPS) break;
    if (!mayGrow(`${useOf(site)}\0${kindOf(site.value ?? null)}`)) continue;
    for (const below of sitesBelow(site, judge.evaluate)) add(below);
    const grower = { judge, random: createRandom(sites.length, useOf(site)) };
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
