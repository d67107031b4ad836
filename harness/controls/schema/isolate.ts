import type { Json } from '../../base/json.js';
import type { Random } from '../../base/random.js';
import type { Assertion } from '../../spec/schema/assertions.js';
import { mayBeAccepted } from '../../spec/schema/formats.js';
import { ownPointers } from '../../spec/schema/keywords.js';
import { identityOf } from '../../spec/schema/values.js';
import type { Label } from '../labels.js';
import type { Leeway } from '../types.js';
import type { Target } from './breakers/breaker.js';
import { BREAKERS } from './breakers/breakers.js';
import { blindEdits } from './breakers/types.js';
import { type Prover, untilSlow } from './prover.js';
import { assertionsAt, type SchemaSite } from './site.js';
import type { Goal } from './synthesis/demands.js';
import { synthesise } from './synthesis/synthesise.js';

/** Documents that break one keyword of the site's node and no other, each in another way. */
export function* isolate(
  pointer: string,
  site: SchemaSite,
  prover: Prover,
  random: Random,
): Generator<SchemaCandidate> {
  const { node, value, base } = site;
  const { evaluate, breaksAlone, isolates } = prover.proofFor(pointer);
  const assertion = node.assertions.find((other) => other.pointer === pointer);
  const keyword = assertion?.keyword ?? pointer.slice(node.pointer.length + 1);
  if (assertion && isCovered(assertion, site)) return;
  // A value of another type is meant for no alternative, so the blame stays on the `anyOf` or `oneOf`.
  if (keyword === 'type' && site.isAlternative) return;
  // The part is judged first, since most values fail there, and at a fraction of the cost of the document.
  const isPlainlyBad = (other: Json): boolean =>
    keyword !== 'format' || !mayBeAccepted(String(assertion?.argument), other);
  const accept = (other: Json): boolean => isPlainlyBad(other) && breaksAlone(node, other) && isolates(site.put(other));
  const draft = (goal: Partial<Goal>): Json | undefined =>
    synthesise(
      { like: value, ...goal, nodes: [...site.nodes, ...(goal.nodes ?? [])] },
      { random, evaluate, without: pointer },
    );
  const target: Target = {
    node,
    value,
    random,
    draft,
    argument: assertion?.argument ?? null,
    others: assertionsAt(site).filter((other) => other.pointer !== pointer),
    firstOf(values) {
      for (const other of values) if (accept(other)) return other;
      return undefined;
    },
    search: (goal) => draft({ ...goal, accept }),
  };
  const seen = new Set<string>();
  for (const [label, broken] of BREAKERS[keyword]?.(target) ?? []) {
    if (broken === undefined || seen.has(identityOf(broken))) continue;
    seen.add(identityOf(broken));
    yield { pointer, value: site.put(broken), base, expect: 'fail', kind: 'clause', label };
  }
  const edited = seen.size === 0 && value !== undefined ? target.firstOf(blindEdits(value, random)) : undefined;
  if (edited !== undefined)
    yield { pointer, value: site.put(edited), base, expect: 'fail', kind: 'clause', label: 'edited' };
}

/** Whether an `enum` or `const` beside the keyword allows nothing that breaks it, which spares a search. */
function isCovered(assertion: Assertion, { node }: SchemaSite): boolean {
  return node.assertions
    .filter((other) => other !== assertion && (other.keyword === 'enum' || other.keyword === 'const'))
    .some(({ keyword, argument }) => (keyword === 'enum' ? (argument as Json[]) : [argument]).every(assertion.holds));
}

/** How many known-bad documents one keyword gets. */
export interface Allowance {
  /** At its first use, each made in another way. */
  ways: number;
  /** The uses of a definition that get one each. */
  uses: number;
}

/** A keyword that cannot be broken alone at this many places is not tried at the rest. */
const SITES_TRIED = 40;
/** The work after which a keyword is given up. */
const KEYWORD_STEPS = 300_000;

export function sitesByKeyword(sites: readonly SchemaSite[]): Map<string, SchemaSite[]> {
  return groupSites(sites, (site) => ownPointers(site.node));
}

export function groupSites(
  sites: readonly SchemaSite[],
  keysOf: (site: SchemaSite) => string[],
): Map<string, SchemaSite[]> {
  const groups = new Map<string, SchemaSite[]>();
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
  sites: SchemaSite[],
  allowance: Allowance,
  prover: Prover,
  random: Random,
): SchemaCandidate[] {
  // Each entry of `dependencies` is a rule of its own, though they share a pointer.
  const ways = /\/(dependencies|dependentRequired)$/.test(pointer) && allowance.ways > 1 ? 20 : allowance.ways;
  const limit = prover.steps() + KEYWORD_STEPS;
  function* everyUse(): Generator<SchemaCandidate> {
    let served = 0;
    for (const places of groupSites(sites, ({ via }) => [via]).values()) {
      let count = 0;
      for (const site of variety(places)) {
        if (prover.steps() > limit) return;
        for (const candidate of isolate(pointer, site, prover, random)) {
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
function variety(sites: SchemaSite[]): SchemaSite[] {
  return sites.length <= SITES_TRIED ? sites : [...sites.slice(0, SITES_TRIED / 2), ...sites.slice(-SITES_TRIED / 2)];
}

/** A document whose verdict the schema has fixed, from which a control is made. */
export interface SchemaCandidate {
  /** The keyword that it aims at. A known-bad breaks this one and no other. */
  pointer: string | null;
  value: Json;
  /** The valid document that it was made from. */
  base: Json;
  expect: 'pass' | 'fail';
  kind: 'clause' | 'probe' | 'known-good';
  label: Label;
  leeway?: Leeway;
  /** The document one step inside the bound. */
  neighbour?: Json;
  /** The part of a `pattern` that it tests. */
  part?: string;
}
