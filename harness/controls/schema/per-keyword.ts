import type { Random } from '../../base/random.js';
import { ownPointers } from '../../spec/schema/keywords.js';
import type { SchemaCandidate } from './candidate.js';
import { isolate } from './isolate.js';
import { type Judge, untilSlow } from './judge.js';
import type { Site } from './site.js';

/** How many known-bad documents one keyword gets. */
export interface Allowance {
  /** At its first use, each made in another way. */
  ways: number;
  /** The uses of a definition that get one each. */
  uses: number;
}

/** A keyword that resists at this many places of one use is taken to resist at all of them. */
const SITES_TRIED = 40;
/** The work after which a keyword is given up. */
const KEYWORD_STEPS = 300_000;

export function sitesByKeyword(sites: readonly Site[]): Map<string, Site[]> {
  return groupSites(sites, (site) => ownPointers(site.node));
}

export function groupSites(sites: readonly Site[], keysOf: (site: Site) => string[]): Map<string, Site[]> {
  const groups = new Map<string, Site[]>();
  for (const site of sites) {
    for (const key of keysOf(site)) {
      const group = groups.get(key) ?? [];
      groups.set(key, group);
      group.push(site);
    }
  }
  return groups;
}

export function knownBad(
  pointer: string,
  sites: Site[],
  allowance: Allowance,
  judge: Judge,
  random: Random,
): SchemaCandidate[] {
  // Each entry of `dependencies` is a rule of its own, though they share a pointer.
  const ways = /\/(dependencies|dependentRequired)$/.test(pointer) && allowance.ways > 1 ? 20 : allowance.ways;
  const limit = judge.steps() + KEYWORD_STEPS;
  function* everyUse(): Generator<SchemaCandidate> {
    let served = 0;
    for (const places of groupSites(sites, ({ via }) => [via]).values()) {
      let count = 0;
      for (const site of variety(places)) {
        if (judge.steps() > limit) return;
        for (const candidate of isolate(pointer, site, judge, random)) {
          yield candidate;
          if (++count >= (served === 0 ? ways : 1)) break;
        }
        if (count > 0) break;
      }
      if (count > 0 && ++served >= allowance.uses) return;
    }
  }
  return [...untilSlow(everyUse())];
}

/** The first and the last few, so that the items of one long list do not crowd out the other examples. */
function variety(sites: Site[]): Site[] {
  return sites.length <= SITES_TRIED ? sites : [...sites.slice(0, SITES_TRIED / 2), ...sites.slice(-SITES_TRIED / 2)];
}
