import Big from 'big.js';
import type { Json } from '../../base/json.js';
import { groupsOf } from '../../base/maps.js';
import { placesOf } from '../../base/numeral.js';
import type { Random } from '../../base/random.js';
import { wordsOf } from '../../spec/text/length.js';
import { everyPart, withPart } from '../parts.js';
import { sameShapeText } from '../shape.js';
import { another, missesOf } from './equals.js';
import { severalEdits, withContextValues } from './search.js';
import { joined, otherCase, without } from './text.js';
import type { Edit, Editor, SiteOf } from './types.js';

/** A function cannot be looked into, so up to this many parts are edited blindly, and the edits that break it kept. */
const PARTS = { gate: 60, audit: 300 } as const;

const SEARCHED_PROBES = 8;
const EDGED_FIELDS = 20;
/** A function may loop up to a number, so the search for its bound ends here. */
const FURTHEST_STEP = 2 ** 24;

export const generic: Editor<'function'> = {
  *breaks(site) {
    const strays = [...everyPart(site.context)].flatMap(([, value]) => (typeof value === 'string' ? [value] : []));
    const parts = partsOf(site);
    for (const change of [gently, roughly]) {
      for (const [path, part] of parts) {
        for (const value of change(part, site.random, strays.slice(0, 10))) {
          if (path.length > 0 || value !== undefined)
            yield { label: 'edited', value: withPart(site.value, path, value), malformed: true };
        }
      }
    }
    // A gate pays for this on every delivery, so the long search is the audit's.
    yield* first(withContextValues(site.value, site), PARTS[site.depth]).map(edit('context-value'));
    if (site.depth === 'audit')
      for (const value of severalEdits(site, gentleEdits(site))) yield edit('several-edits')(value);
  },

  *probes(site) {
    if (site.depth === 'gate') return;
    // A function may hold several conditions, so these are tried even where a blind edit has broken it.
    const fromContext = first(withContextValues(site.value, site), PARTS.audit);
    const breaking = fromContext.filter((value) => !site.holds(value) && site.fits(value));
    yield* spread(breaking, SEARCHED_PROBES).map(edit('context-value'));
    const found = first(severalEdits(site, gentleEdits(site)), 10 * SEARCHED_PROBES);
    yield* spread(found, SEARCHED_PROBES).map(edit('several-edits'));
    const seen = new Set<Edit['label']>();
    for (const [path, part] of partsOf(site)) {
      for (const { label, value: miss } of missesOf(part, site.random)) {
        const value = withPart(site.value, path, miss);
        if (seen.has(label) || site.holds(value) || !site.fits(value)) continue;
        seen.add(label);
        yield { label, value, malformed: true };
      }
    }
    yield* edgesOf(site);
  },

  mends: () => [],
};

/** Each field emptied, and each number just past the bounds that the function sets for it. */
function* edgesOf(site: SiteOf<'function'>): Generator<Edit> {
  const byField = groupsOf([...everyPart(site.value)], ([path]) => path.join('/').replace(/\d+/g, '*'));
  for (const [[path, part]] of byField.slice(0, EDGED_FIELDS)) {
    const put = (value: Json): Json => withPart(site.value, path, value);
    const edges: Edit[] = [];
    if (typeof part === 'string' || Array.isArray(part)) edges.push({ label: 'empty', value: part.slice(0, 0) });
    if (typeof part === 'number') edges.push(...pastBounds(part, (number) => site.holds(put(number))));
    for (const { label, value = null } of edges) {
      if (!site.holds(put(value)) && site.fits(put(value))) yield { label, value: put(value), malformed: true };
    }
  }
}

/** The nearest number on either side that does not hold, in as many decimals as this one. */
function* pastBounds(number: number, holds: (number: number) => boolean): Generator<Edit> {
  const places = placesOf(new Big(number));
  for (const [label, sign] of [
    ['past-max', 1],
    ['past-min', -1],
  ] as const) {
    const after = (steps: number): number => new Big(`${sign * steps}e-${places}`).plus(number).toNumber();
    let [inside, outside] = [0, 1];
    while (outside < FURTHEST_STEP && holds(after(outside))) [inside, outside] = [outside, outside * 2];
    if (outside >= FURTHEST_STEP) continue;
    while (outside - inside > 1) {
      const middle = Math.floor((inside + outside) / 2);
      if (holds(after(middle))) inside = middle;
      else outside = middle;
    }
    // Floating point may put a fraction that is on the very bound to either side of it.
    yield { label, value: after(places === 0 ? outside : outside + 1) };
  }
}

function edit(label: Edit['label']): (value: Json) => Edit {
  return (value) => ({ label, value, malformed: true });
}

function first(values: Iterable<Json>, count: number): Json[] {
  const taken: Json[] = [];
  for (const value of values) if (taken.push(value) === count) break;
  return taken;
}

/** Up to `count` of the values, from all over the list. */
function spread(values: Json[], count: number): Json[] {
  return values.filter((_, index) => index % Math.ceil(values.length / count) === 0);
}

function gentleEdits(site: SiteOf<'function'>): Json[] {
  return partsOf(site)
    .slice(0, PARTS.gate)
    .flatMap(([path, part]) => [...gently(part, site.random, [])].map((value) => withPart(site.value, path, value)));
}

function partsOf({ value, random, depth }: SiteOf<'function'>): [readonly (string | number)[], Json][] {
  return random.shuffle([...everyPart(value)]).slice(0, PARTS[depth]);
}

/** Edits that keep a value's type and look. */
function* gently(value: Json, random: Random, strays: string[]): Generator<Json> {
  if (typeof value === 'string') {
    for (const word of random.shuffle([...new Set(wordsOf(value))]).slice(0, 30)) {
      yield value.replaceAll(word, () => sameShapeText(word, random));
      yield without(value, word);
    }
    yield* strays.map((stray) => joined(value, stray));
  } else if (Array.isArray(value)) {
    yield* [value.slice(0, -1), value.slice(1), [...value, ...value.slice(-1)], value.toReversed()];
  } else if (typeof value !== 'object' || value === null) {
    yield another(value, random);
    if (typeof value === 'number') yield* [value + 1, value - 1];
  }
}

function* roughly(value: Json): Generator<Json | undefined> {
  if (typeof value === 'string') {
    const marked = ['!', '?', '0', '<b>', '\n', 'https://example.com'].map((piece) => joined(value, piece));
    yield* [
      otherCase(value),
      value.toLowerCase(),
      value.replace(/(?<!\P{L})\P{L}+$/u, ''),
      ...marked,
      wordsOf(value)[0] ?? '',
    ];
    yield* [2, 10, 50]
      .filter((times) => value.length * times <= 50_000)
      .map((times) => `${value} `.repeat(times).trim());
    yield '';
  }
  if (typeof value === 'number') yield* [0, -value, value + 0.5, Math.min(Math.abs(value) * 1000 + 1000, 1e15)];
  if (Array.isArray(value)) yield* [[], Array.from({ length: 10 }, () => value).flat()];
  yield undefined;
}
