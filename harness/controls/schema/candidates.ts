import type { Json } from '../../base/json.js';
import { createRandom, type Random } from '../../base/random.js';
import { unbudgeted } from '../../spec/budget.js';
import { identityOf } from '../../spec/schema/values.js';
import type { SchemaBundle } from '../../spec/types.js';
import type { SchemaCandidate } from './isolate.js';
import { type Allowance, groupSites, knownBad, sitesByKeyword } from './isolate.js';
import {
  anyBreach,
  boundProbes,
  equalValueProbes,
  hasEqualValue,
  hasValueProbes,
  listProbes,
  patternProbes,
  stringProbes,
  valueProbes,
} from './probes.js';
import { createProver, type Prover, untilSlow } from './prover.js';
import { rootSite, type SchemaSite, useOf } from './site.js';
import { allSites, exampleSites, lastSites } from './sites.js';

export interface CandidateOptions {
  random: Random;
  depth: 'gate' | 'audit';
  probes: boolean;
}

const ONE: Allowance = { ways: 1, uses: 1 };
/** An audit of a larger schema has fewer ways for each keyword, since a command verifier costs a process a control. */
const SMALL_SCHEMA = 60;
const MAX_USES = 50;
const SHORT_LIST = 5;
const MAX_LONG_PROBED = 30;
const MAX_FIELDS_RETYPED = 200;
/** The patterns of a schema share this many probes of their parts, as long as each has the fewest. */
const WITNESSES = 400;
const FEWEST_WITNESSES = 8;
/** Past this much work, the keywords of a very large schema that no example reaches stay without a control. */
const MAX_STEPS = 15_000_000;

/** Documents with verdicts that the schema has fixed, made from valid ones, the first of which are preferred. */
export function schemaCandidates(bundle: SchemaBundle, goods: Json[], options: CandidateOptions): SchemaCandidate[] {
  const prover = createProver(bundle, goods);
  const found = options.depth === 'audit' ? forAudit(goods, prover, options) : forGate(bundle, goods, prover, options);
  return [...found, ...madeUpBases(found, goods)];
}

/** One document made from the first good one that breaks one keyword, whichever is found first. */
export function anyKnownBad(bundle: SchemaBundle, goods: Json[], random: Random): SchemaCandidate[] {
  const prover = createProver(bundle, goods);
  const [found] = untilSlow(anyBreach(rootSite(prover.root, goods[0] ?? null), { prover, random }));
  return found ? [found] : [];
}

function forAudit(goods: Json[], prover: Prover, { random, probes }: CandidateOptions): SchemaCandidate[] {
  const sites = allSites(goods, prover);
  const keywords = [...sitesByKeyword(sites)];
  const bad = keywords.flatMap(([pointer, places]) => {
    if (exhausted(prover, goods, places)) return [];
    const ways = (keywords.length <= SMALL_SCHEMA ? 3 : 2) + (/\/(pattern|const|enum)$/.test(pointer) ? 2 : 0);
    const fresh = knownBad(pointer, places, { ways, uses: MAX_USES }, prover, random);
    return fresh.length > 0 ? fresh : unseeded(pointer, places, prover);
  });
  if (!probes) return bad;
  const firstUses = [...groupSites(sites, ({ node }) => [node.pointer]).values()].map(([site]) => site as SchemaSite);
  const lists = firstUses.filter(({ node }) => node.items).slice(0, MAX_LONG_PROBED);
  const strings = firstUses.filter(({ node }) => node.keywords.pattern).slice(0, MAX_LONG_PROBED);
  const patterned = sites.filter(({ node, value }) => node.keywords.pattern && typeof value === 'string');
  const patterns = [...groupSites(patterned, ({ node }) => [node.pointer]).values()].map(
    ([site]) => site as SchemaSite,
  );
  const most = Math.max(FEWEST_WITNESSES, WITNESSES / Math.max(2, patterns.length));
  const values = firstUses.filter(hasValueProbes).slice(0, MAX_LONG_PROBED);
  // A verifier that knows the right answer refuses any other value, so the equal one is tried in each field of an example.
  const comparable = sites.filter((site) => goods.includes(site.base) && hasEqualValue(site));
  const fields = [...groupSites(comparable, (site) => [useOf(site)]).values()].slice(0, MAX_FIELDS_RETYPED);
  return [
    ...bad,
    ...atBounds(keywords, prover, random),
    ...lists.flatMap((site) => [...untilSlow(listProbes(site, { prover, random }))]),
    ...strings.flatMap((site) => [...untilSlow(stringProbes(site, { prover, random }))]),
    ...patterns.flatMap((site) => patternProbes(site, most, { prover, random })),
    ...values.flatMap((site) => [...untilSlow(valueProbes(site, prover))]),
    ...fields.flatMap(([site]) => equalValueProbes(site as SchemaSite, prover)),
  ];
}

/** Fresh documents where the goods reach the keyword, and documents kept from the first call for the rest. */
function forGate(
  bundle: SchemaBundle,
  goods: Json[],
  prover: Prover,
  { random, probes }: CandidateOptions,
): SchemaCandidate[] {
  // The reserve is made from the last document, an example of the spec, so that it outlasts each live artifact.
  const reserve = unbudgeted(() => reserveOf(bundle, goods.slice(-1)));
  const keywords = [...sitesByKeyword(exampleSites(goods, prover))];
  const breakable = keywords.filter(([pointer]) => reserve.get(pointer)?.length !== 0);
  // A verifier may stop reading, so a keyword that a long list repeats is broken in the list's last item.
  const long = breakable.filter(([, places]) => places.filter(({ base }) => base === goods[0]).length > SHORT_LIST);
  const last = long.length > 0 ? sitesByKeyword(lastSites(goods[0] ?? null, prover)) : undefined;
  const fresh = breakable.flatMap((keyword) => {
    const [pointer, places] = keyword;
    const late = long.includes(keyword) ? (last?.get(pointer) ?? places.filter(({ base }) => base === goods[0])) : [];
    return knownBad(pointer, [...late.slice(-1), ...places.slice(0, 2)], ONE, prover, random);
  });
  // It may also keep only its verdict on the last item.
  const early = (probes && long.length > 0 ? [random.pick(long)] : [])
    .flatMap(([pointer, places]) => knownBad(pointer, places.slice(0, 2), ONE, prover, random))
    .map((candidate): SchemaCandidate => ({ ...candidate, kind: 'probe', label: 'first-item' }));
  const served = new Set(fresh.map(({ pointer }) => pointer));
  const kept = [...reserve.values()].flat().filter(({ pointer }) => !served.has(pointer));
  return [...fresh, ...early, ...kept, ...(probes ? atBounds(keywords, prover, random) : [])];
}

/** For each keyword that was tried, its known-bad document, or none if it resisted. */
type Reserve = Map<string, SchemaCandidate[]>;

const reserves = new WeakMap<SchemaBundle, { identity: string; reserve: Reserve }>();

function reserveOf(bundle: SchemaBundle, given: Json[]): Reserve {
  const identity = identityOf(given);
  const known = reserves.get(bundle);
  if (known?.identity === identity) return known.reserve;
  const goods = structuredClone(given);
  const prover = createProver(bundle, goods);
  const reserve: Reserve = new Map();
  for (const [pointer, places] of sitesByKeyword(allSites(goods, prover))) {
    if (!exhausted(prover, goods, places)) reserve.set(pointer, unseeded(pointer, places, prover));
  }
  reserves.set(bundle, { identity, reserve });
  return reserve;
}

function exhausted(prover: Prover, goods: Json[], [first]: SchemaSite[]): boolean {
  return prover.steps() > MAX_STEPS && !goods.includes(first?.base ?? null);
}

/** The search with a fixed random stream, so that whether a keyword gets a control does not depend on the seed. */
function unseeded(pointer: string, sites: SchemaSite[], prover: Prover): SchemaCandidate[] {
  return knownBad(pointer, sites, ONE, prover, createRandom(0, pointer));
}

function atBounds(keywords: [string, SchemaSite[]][], prover: Prover, random: Random): SchemaCandidate[] {
  return keywords.flatMap(([pointer, [site]]) => [
    ...untilSlow(boundProbes(pointer, site as SchemaSite, { prover, random })),
  ]);
}

/** A known-bad shows nothing if the verifier would have failed its base too, so each made-up base is a control. */
function madeUpBases(candidates: SchemaCandidate[], goods: Json[]): SchemaCandidate[] {
  const bases = new Set(candidates.filter(({ expect }) => expect === 'fail').map(({ base }) => base));
  const distinct = new Map([...bases].map((base) => [identityOf(base), base]));
  for (const good of goods) distinct.delete(identityOf(good));
  return [...distinct.values()].map((value) => ({
    pointer: null,
    value,
    base: goods[0] ?? value,
    expect: 'pass',
    kind: 'known-good',
    label: 'filled-in',
    leeway: 'synthesised',
  }));
}
