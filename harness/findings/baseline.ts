// The file of accepted findings.

import { existsSync } from 'node:fs';
import { type Document, isMap, isSeq, parseDocument as parseYaml, visit, type YAMLSeq } from 'yaml';
import { MustfailError } from '../base/error.js';
import { isObject } from '../base/json.js';
import type { Seed } from '../base/random.js';
import { readTextFile } from '../base/text-file.js';
import { writeWhole } from '../base/write-file.js';
import { boundsOfOldEntry, OLD_ENTRY_KEYS } from '../migrations/baseline.js';
import { readDefinition } from '../spec/definition/document.js';
import type { Field } from '../spec/definition/field.js';
import { type Bounds, dependsOnSeed, widened } from './extent.js';
import type { Finding } from './finding.js';
import { type Accepted, canBeAccepted, type Scope } from './judge.js';

const FORMAT = 2;

const NEW_FILE = `# Findings that are known, and fail nothing. Write in "reason" why each may stay.
# --update-baseline adds and removes entries, and keeps reasons and comments.
format: ${FORMAT}
audits: {}
`;

/** The accepted findings of each audit, pipeline or grid, by its name. */
export function readBaseline(file: string, mayBeNew = false): Map<string, Accepted[]> {
  if (!existsSync(file)) {
    if (mayBeNew) return new Map();
    throw new MustfailError('input', `${file}: there is no such baseline. Make it with --update-baseline.`);
  }
  const root = readDefinition(file, 'A baseline');
  if (root.value === null || !root.given) return new Map();
  root.keys('a mapping with "audits"', ['format', 'audits']);
  if (![1, FORMAT].includes(Number(root.get('format').value ?? FORMAT)))
    root.get('format').refuse(`This release reads up to format ${FORMAT}. Upgrade mustfail.`);
  const audits = root.get('audits');
  const names = audits.value ? audits.keys("a mapping from each audit's name to its findings") : [];
  return new Map(names.map((each) => [each, itemsOf(audits.get(each), 'a list of findings').map(entryOf)]));
}

function itemsOf(field: Field, what: string): Field[] {
  return field.value === null || (Array.isArray(field.value) && field.value.length === 0) ? [] : field.items(what);
}

function entryOf(entry: Field): Accepted {
  const [extent, seed] = [entry.get('extent'), entry.get('seed')];
  const own = extent.given ? ['extent'] : OLD_ENTRY_KEYS;
  const keys = entry.keys('a finding, as { id, reason }', ['id', 'finding', 'reason', 'seed', ...own]);
  const oldKeys = keys.filter((key) => OLD_ENTRY_KEYS.includes(key));
  return {
    id: entry.get('id').text('the id of a finding'),
    reason: String(entry.get('reason').value ?? ''),
    extent: extent.given
      ? boundsOf(extent, extent.keys('a mapping from each measure of the fault to its bound'))
      : boundsOfOldEntry(boundsOf(entry, oldKeys), String(entry.get('finding').value)),
    ...(seed.given && { seed: typeof seed.value === 'number' ? seed.value : seed.text('a seed') }),
  };
}

function boundsOf(holder: Field, names: string[]): Bounds {
  const numberOf = (field: Field): number =>
    typeof field.value === 'number' && field.value >= 0 ? field.value : field.expected('a number, 0 or more');
  const amountOf = (field: Field): Bounds[string] => {
    const { value } = field;
    if (value === 'any' || typeof value === 'boolean') return value;
    if (typeof value === 'number') return numberOf(field);
    if (value === null || Array.isArray(value)) return itemsOf(field, 'a list of names').map((item) => item.text());
    if (!isObject(value)) return field.expected('"any", true, false, a number, a list of names or a mapping of counts');
    return Object.fromEntries(Object.keys(value).map((kind) => [kind, numberOf(field.get(kind))]));
  };
  return Object.fromEntries(names.map((name) => [name, amountOf(holder.get(name))]));
}

/** What one run saw. `found` is judged with no baseline. */
interface Seen extends Pick<Scope, 'lookedFor'> {
  found: readonly Finding[];
  seed?: Seed;
}

/**
 * Accepts what was found, as far as it goes, and removes what is gone. A run that did not look for all of a fault can
 * only widen its entry. All else in the file stays as it was written.
 */
export function updateBaseline(file: string, name: string, { found, lookedFor, seed }: Seen): void {
  const known = new Map(
    readBaseline(file, true)
      .get(name)
      ?.map((entry) => [entry.id, entry]),
  );
  const before = existsSync(file) ? readTextFile(file) : undefined;
  const document: Document = parseYaml(before?.trim() ? before : NEW_FILE);
  if (!isMap(document.contents)) document.contents = document.createNode({ format: FORMAT });
  const [written, held] = [document.toString(), document.get('audits')];
  if (!isMap(held) || held.items.length === 0) document.set('audits', document.createNode({}));
  const audits = document.get('audits');
  if (!isMap(audits)) return;
  // YAML reads a name such as 2024 as a number.
  const key = audits.items.find((pair) => String(pair.key) === name)?.key ?? name;
  const own = audits.get(key);
  const list = (isSeq(own) && own.items.length > 0 ? own : document.createNode([])) as YAMLSeq;
  const idOf = (item: unknown): string => String(isMap(item) && item.get('id'));
  const gone = [...known.values()].filter((entry) => !found.some(({ id }) => id === entry.id) && lookedFor(entry));
  list.items = list.items.filter((item) => !gone.some(({ id }) => id === idOf(item)));
  const nodes = new Map(list.items.map((item) => [idOf(item), item]));

  for (const { id, summary, extent = {} } of found.filter(canBeAccepted).sort((a, b) => (a.id < b.id ? -1 : 1))) {
    const [entry, node] = [known.get(id), nodes.get(id) ?? document.createNode({ id, finding: summary, reason: '' })];
    if (!entry) list.add(node);
    if (!isMap(node)) continue;
    const isWhole = !entry || lookedFor(entry);
    const kept = Object.entries(entry?.extent ?? {}).filter(([, bound]) => bound === 'any' || !isWhole);
    const bounds = widened(Object.fromEntries(kept), extent);
    for (const old of OLD_ENTRY_KEYS) node.delete(old);
    if (!dependsOnSeed(bounds)) node.delete('seed');
    else if (isWhole && seed !== undefined) node.set('seed', seed);
    if (!node.has('extent') || JSON.stringify(bounds) !== JSON.stringify(entry?.extent))
      node.set('extent', nodeOf(document, bounds));
  }
  if (list.items.length > 0) audits.set(key, list);
  else audits.delete(key);
  if (before !== undefined && document.toString() === written) return;
  document.set('format', FORMAT);
  writeWhole(
    file,
    /\.json$/i.test(file) ? `${JSON.stringify(document, null, 2)}\n` : document.toString({ lineWidth: 120 }),
  );
}

function nodeOf(document: Document, bounds: Bounds): unknown {
  const node = document.createNode(bounds);
  visit(node, {
    Scalar(key, scalar) {
      // An id of digits and an "e" would be read back as a number.
      if (typeof key === 'number') scalar.type = 'QUOTE_DOUBLE';
    },
  });
  return node;
}
