import type { Json } from '../../base/json.js';
import { createRandom } from '../../base/random.js';
import type { Evaluate } from '../../spec/schema/evaluate.js';
import { sitesBelow } from './descend.js';
import { grownSites } from './grow.js';
import { type Judge, untilSlow } from './judge.js';
import { rootSite, type Site, useOf } from './site.js';

const SITES_A_USE = 200;
const MAX_USES = 20_000;
const GROWTH_STEPS = 3_000_000;

/** The given sites and all below them that their documents already have, nearest the top first. */
export function presentSites(tops: readonly Site[], evaluate: Evaluate): Site[] {
  const counts = new Map<string, number>();
  const sites = [...tops];
  for (const site of sites) {
    for (const below of sitesBelow(site, evaluate)) {
      const count = counts.get(useOf(below)) ?? 0;
      counts.set(useOf(below), count + 1);
      if (count < SITES_A_USE) sites.push(below);
    }
  }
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
  const grown = new Set<string>();
  const add = (site: Site): void => {
    if (reached.has(useOf(site)) || reached.size >= MAX_USES) return;
    reached.add(useOf(site));
    sites.push(site);
  };
  for (const site of sites) {
    if (judge.steps() > GROWTH_STEPS) break;
    if (grown.has(useOf(site))) continue;
    grown.add(useOf(site));
    for (const below of sitesBelow(site, judge.evaluate)) add(below);
    const grower = { judge, random: createRandom(0, useOf(site)) };
    const growth = grownSites(site, (node) => !reached.has(useOf({ node, via: site.via })), grower);
    for (const below of untilSlow(growth)) add(below);
  }
  return sites;
}
