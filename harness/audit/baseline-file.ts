import { existsSync } from 'node:fs';
import { type Document, isMap, isSeq, parseDocument as parseYaml, type YAMLSeq } from 'yaml';
import { MustfailError } from '../base/error.js';
import { readTextFile } from '../base/text-file.js';
import { writeWhole } from '../base/write-file.js';
import { readDefinition } from '../spec/definition/document.js';
import type { Field } from '../spec/definition/field.js';
import { extentOf } from './baseline.js';
import type { Accepted, Finding, WrongByKind } from './types.js';

const NEW_FILE = `# Findings that are known, and do not fail an audit. Write in "reason" why each may stay.
# "mustfail audit --update-baseline" adds and removes entries, and keeps reasons and comments.
format: 1
audits: {}
`;

/** The accepted findings of each audit, by its name. */
export type Baseline = Map<string, Accepted[]>;

export function readBaseline(file: string, mayBeNew = false): Baseline {
  if (!existsSync(file)) {
    if (mayBeNew) return new Map();
    throw new MustfailError('input', `${file}: there is no such baseline. Make it with --update-baseline.`);
  }
  const root = readDefinition(file, 'A baseline');
  if (root.value === null || !root.given) return new Map();
  root.keys('a mapping with "audits"', ['format', 'audits']);
  if (Number(root.get('format').value ?? 1) !== 1)
    root.get('format').refuse('This release reads format 1. Upgrade mustfail.');
  const audits = root.get('audits');
  const listed = (field: Field, what: string): Field[] =>
    field.value === null || (Array.isArray(field.value) && field.value.length === 0) ? [] : field.items(what);
  const names = audits.value ? audits.keys("a mapping from each audit's name to its findings") : [];
  const entryOf = (entry: Field): Accepted => {
    entry.keys('a finding, as { id, reason }', ['id', 'finding', 'reason', 'blind', 'rows', 'wrong']);
    const [rows, wrong] = [entry.get('rows'), entry.get('wrong')];
    return {
      id: entry.get('id').text('the id of a finding'),
      reason: String(entry.get('reason').value ?? ''),
      ...(entry.get('blind').value === true && { blind: true }),
      ...(rows.given && { rows: listed(rows, 'a list of ids').map((row) => row.text()) }),
      ...(wrong.given && { wrong: wrong.value === 'any' ? 'any' : countsOf(wrong) }),
    };
  };
  return new Map(names.map((name) => [name, listed(audits.get(name), 'a list of findings').map(entryOf)]));
}

function countsOf(field: Field): WrongByKind {
  const countOf = (count: Field): number =>
    Number.isInteger(count.value) ? Number(count.value) : count.expected('a whole number');
  const kinds = field.keys('"any", or a mapping from kinds of control to their counts');
  return Object.fromEntries(kinds.map((kind) => [kind, countOf(field.get(kind))]));
}

/** `wrong` is `null` for a finding that cannot be counted, and is left out if this run did not count it. */
export type ToAccept = Finding & { wrong?: WrongByKind | null };

/** Accepts `findings` for one audit, and removes its entries that are `gone`. All else in the file stays as it was written. */
export function updateBaseline(file: string, name: string, findings: ToAccept[], gone: string[]): void {
  const before = existsSync(file) ? readTextFile(file) : undefined;
  const document: Document = parseYaml(before?.trim() ? before : NEW_FILE);
  const [written, held] = [document.toString(), document.get('audits')];
  if (!isMap(held) || held.items.length === 0) document.set('audits', document.createNode({}));
  const audits = document.get('audits');
  if (!isMap(audits)) return;
  // YAML reads a name such as 2024 as a number.
  const key = audits.items.find((pair) => String(pair.key) === name)?.key ?? name;
  const own = audits.get(key);
  const list = (isSeq(own) && own.items.length > 0 ? own : document.createNode([])) as YAMLSeq;
  const idOf = (item: unknown): string => String(isMap(item) && item.get('id'));
  list.items = list.items.filter((item) => !gone.includes(idOf(item)));
  const entries = new Map(list.items.map((item) => [idOf(item), item]));
  for (const finding of findings.toSorted((a, b) => (a.id < b.id ? -1 : 1))) {
    const entry =
      entries.get(finding.id) ?? document.createNode({ id: finding.id, finding: finding.summary, reason: '' });
    if (!entries.has(finding.id)) list.add(entry);
    if (!isMap(entry)) continue;
    const { blind, rows } = extentOf(finding);
    if (blind) entry.set('blind', true);
    else entry.delete('blind');
    // An id of digits and an "e" would be read back as a number.
    const quoted = rows?.map((row) => Object.assign(document.createNode(row), { type: 'QUOTE_DOUBLE' }));
    if (quoted) entry.set('rows', document.createNode(quoted, { flow: true }));
    else entry.delete('rows');
    if (finding.wrong === undefined || entry.get('wrong') === 'any') continue;
    if (finding.wrong) entry.set('wrong', document.createNode(finding.wrong));
    else entry.delete('wrong');
  }
  if (list.items.length > 0) audits.set(key, list);
  else audits.delete(key);
  if (before !== undefined && document.toString() === written) return;
  writeWhole(
    file,
    /\.json$/i.test(file) ? `${JSON.stringify(document, null, 2)}\n` : document.toString({ lineWidth: 120 }),
  );
}
