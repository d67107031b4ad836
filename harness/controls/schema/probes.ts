import { jsonText } from '../../base/exact-json.js';
import type { Json } from '../../base/json.js';
import { compilePattern, trimmingsOf } from '../../spec/pattern.js';
import type { Assertion } from '../../spec/schema/assertions.js';
import { ownPointers } from '../../spec/schema/keywords.js';
import { identityOf } from '../../spec/schema/values.js';
import type { Label } from '../labels.js';
import { type Witness, witnessesOf } from '../pattern/witnesses.js';
import { type Grower, refit } from './grow.js';
import type { SchemaCandidate } from './isolate.js';
import { isolate } from './isolate.js';
import { LIMITS, type Limit, sized } from './limits.js';
import type { Prover } from './prover.js';
import { assertionsAt, partSite, type SchemaSite } from './site.js';
import { presentSites } from './sites.js';
import { inForce, sizeRange } from './synthesis/demands.js';
import { numbersNear } from './synthesis/numbers.js';

/** The valid document nearest to a limit, with its neighbour one step inside. */
export function* boundProbes(pointer: string, site: SchemaSite, grower: Grower): Generator<SchemaCandidate> {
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
  site: SchemaSite,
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
  return numbersNear(limit, assertionsAt(site)).slice(0, 4).map(site.put).filter(grower.prover.accepts);
}

const LONG_LIST = 40;
const LONG_STRING = 2000;
/** In characters of JSON: a list of larger items is made shorter. */
const LIST_BUDGET = 100_000;

/** A long list with one bad item: the first, a middle one, the last. */
export function* listProbes(site: SchemaSite, grower: Grower): Generator<SchemaCandidate> {
  const { items, tuple } = site.node;
  if (!items || !Array.isArray(site.value)) return;
  const affordable = Math.floor(LIST_BUDGET / jsonText(site.value[0] ?? 0).length);
  const longest = Math.min(LONG_LIST, affordable, sizeRange(assertionsAt(site), 'Items')[1]);
  const listOf = (length: number): SchemaSite | undefined =>
    refit(site, { also: { type: 'array', minItems: tuple.length + length } }, grower);
  const long = listOf(Math.max(2, longest - tuple.length)) ?? listOf(3) ?? listOf(2);
  if (!long || !Array.isArray(long.value)) return;
  const around = inForce(long.nodes, long.value, grower.prover.evaluate);
  const [first, last] = [tuple.length, long.value.length - 1];
  const places = new Map<number, Label>([
    [(first + last) >> 1, 'middle-item'],
    [first, 'first-item'],
    [last, 'last-item'],
  ]);
  for (const [index, label] of places) {
    const [candidate] = anyBreach(partSite(long, around, index, items), grower);
    if (candidate) yield { ...candidate, kind: 'probe', label };
  }
}

/** Documents that break a keyword at or below the site. */
export function* anyBreach(top: SchemaSite, { prover, random }: Grower): Generator<SchemaCandidate> {
  for (const site of random.shuffle(presentSites([top], prover.evaluate)).slice(0, 10)) {
    for (const pointer of random.shuffle(ownPointers(site.node))) yield* isolate(pointer, site, prover, random);
  }
}

/** A long string that matches its pattern but for one character: the first, a middle one, the last. */
export function* stringProbes(site: SchemaSite, grower: Grower): Generator<SchemaCandidate> {
  const pointer = site.node.assertions.find(({ keyword }) => keyword === 'pattern')?.pointer;
  if (!pointer || typeof site.value !== 'string') return;
  const minLength = Math.min(LONG_STRING, sizeRange(assertionsAt(site), 'Length')[1]);
  const long = minLength > 100 ? refit(site, { also: { type: 'string', minLength } }, grower) : undefined;
  if (typeof long?.value !== 'string') return;
  const chars = [...long.value];
  const { isolates } = grower.prover.proofFor(pointer);
  const places: [number, Label][] = [
    [0, 'violation-at-start'],
    [chars.length >> 1, 'violation-in-middle'],
    [chars.length - 1, 'violation-at-end'],
  ];
  for (const [index, label] of places) {
    const value = [...'!x7 '].map((char) => long.put(chars.with(index, char).join(''))).find(isolates);
    if (value !== undefined) yield { pointer, value, base: long.base, expect: 'fail', kind: 'probe', label };
  }
}

const NUMERIC_FORMATS = ['date', 'time', 'date-time', 'ipv4'];
/** The last, because a copy of an `enum` that has fallen behind lacks the newest values. */
const LAST_ALLOWED = 4;

/** Values that tell a keyword from a near copy of it: a date by its shape, a shorter `enum`. */
export function* valueProbes(site: SchemaSite, prover: Prover): Generator<SchemaCandidate> {
  const { node, value, base } = site;
  for (const assertion of node.assertions) {
    const { pointer } = assertion;
    for (const [label, bad] of typeof value === 'string' ? missesOf(assertion, value) : []) {
      const document = site.put(bad);
      if (prover.proofFor(pointer).isolates(document))
        yield { pointer, value: document, base, expect: 'fail', kind: 'probe', label };
    }
    for (const good of allowedBy(assertion)) {
      const document = site.put(good);
      if (identityOf(good) === identityOf(value ?? {}) || !prover.accepts(document)) continue;
      const label = 'other-allowed';
      yield { pointer, value: document, base, expect: 'pass', kind: 'probe', label, leeway: 'synthesised' };
    }
  }
}

/** Python holds `False == 0` and `True == 1`, so a check that compares values may never look at their types. */
export function equalValueProbes(site: SchemaSite, { root, evaluate }: Prover): SchemaCandidate[] {
  const { value, base } = site;
  const equal = typeof value === 'boolean' ? Number(value) : Boolean(value);
  const document = site.put(equal);
  const broken = evaluate(root, document).faults.map(({ pointer }) => pointer);
  const pointer = broken.find((each) => each.endsWith('/type')) ?? broken[0];
  const label = typeof value === 'boolean' ? 'number-for-boolean' : 'boolean-for-number';
  return pointer === undefined ? [] : [{ pointer, value: document, base, expect: 'fail', kind: 'probe', label }];
}

export function hasEqualValue({ value }: SchemaSite): boolean {
  return value === 0 || value === 1 || typeof value === 'boolean';
}

export function hasValueProbes({ node }: SchemaSite): boolean {
  return node.assertions.some((assertion) => missesOf(assertion, '').length + allowedBy(assertion).length > 0);
}

function missesOf({ keyword, argument }: Assertion, text: string): [Label, string][] {
  const numeric = keyword === 'format' && NUMERIC_FORMATS.includes(String(argument));
  return numeric
    ? [['out-of-range', text.replace(/\d+/g, (run) => '9'.repeat(argument === 'ipv4' ? 3 : run.length))]]
    : [];
}

function allowedBy({ keyword, argument }: Assertion): Json[] {
  if (!Array.isArray(argument) || argument.length < 2) return [];
  if (keyword === 'enum') return argument.slice(-LAST_ALLOWED);
  return keyword === 'type' && argument.includes('null') ? [null] : [];
}

const otherTimes = (text: string): string[] => [text.replace(/Z$/, '+02:00'), text.replace(/:\d\dZ$/, ':00.5Z')];

/** Other usual forms of a format. A pattern beside it may bar them, and a validator's own check of the format may not. */
const OTHER_FORMS: Record<string, (text: string) => string[]> = {
  'date-time': otherTimes,
  time: otherTimes,
  email: (text) => [text.replace('@', '+tag@'), text.replace('@', '@mail.')],
  uri: (text) => ['http:', 'ftp:'].map((scheme) => text.replace(/^\w+:/, scheme)),
};

/** Up to `most` documents that only a weakening of the site's `pattern` accepts, and some that only its format does. */
export function patternProbes(site: SchemaSite, most: number, { prover, random }: Grower): SchemaCandidate[] {
  const { node, value: good, base } = site;
  if (typeof good !== 'string') return [];
  const pointer = `${node.pointer}/pattern`;
  const { isolates } = prover.proofFor(pointer);
  const pattern = compilePattern(String(node.keywords.pattern));
  const suits = (text: string): boolean => !trimmingsOf(text).some(pattern.test) && isolates(site.put(text));
  const format = String(node.keywords.format);
  const forms = (Object.hasOwn(OTHER_FORMS, format) && OTHER_FORMS[format]?.(good)) || [];
  const ofFormat = forms.map((text): Witness => ({ label: 'other-form', text, part: undefined }));
  return [...witnessesOf({ pattern, good, random, most, suits }), ...ofFormat]
    .filter(({ text }) => suits(text))
    .map(({ label, text, part }) => ({
      pointer,
      value: site.put(text),
      base,
      expect: 'fail',
      kind: 'probe',
      label,
      part,
    }));
}
