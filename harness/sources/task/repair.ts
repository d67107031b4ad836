// Deliverables hold copies and digests of each other. A mutant that left those stale would be refused for that alone,
// which would hide whether the tests check what was changed.

import { hash } from 'node:crypto';
import { findNodeAtLocation, getNodePath, getNodeValue, type Node, type ParseError, parseTree } from 'jsonc-parser';
import { canonicalJson } from '../../base/digest.js';
import { tryParseExact } from '../../base/exact-json.js';
import { type Files, textOf } from '../../base/file-tree.js';

const ALGORITHMS = ['sha256', 'sha512', 'sha1', 'md5'];
const MAX_JSON_LENGTH = 1024 * 1024;
const MAX_DOCUMENTS = 50;
/** A shorter value may be equal by chance, so it is a copy only under the same name. */
const TELLING_LENGTH = 40;

type Solution = ReadonlyMap<string, Buffer>;

const parsed = new WeakMap<Buffer, Node[]>();

/** The objects and lists in a file: the whole of it, or those on its lines, or one among its prose. Offsets are the file's. */
export function documentsIn(bytes: Buffer): Node[] {
  const known = parsed.get(bytes);
  if (known) return known;
  const text = bytes.length <= MAX_JSON_LENGTH ? (textOf(bytes) ?? '') : '';
  const at = (matches: Iterable<RegExpExecArray>): Node[] =>
    [...matches].slice(0, MAX_DOCUMENTS).flatMap(({ 1: before = '', 2: json = '', index }) => {
      const errors: ParseError[] = [];
      const node =
        tryParseExact(json) === undefined ? undefined : parseTree(' '.repeat(index + before.length) + json, errors);
      return node && errors.length === 0 ? [node] : [];
    });
  const tries = [/^([^{[]*)([{[].*[}\]])/gs, /^([^{[\n]*)([{[].*[}\]])/gm, /^()(\{.*?^\})/gms];
  const documents =
    text.includes('}') || text.includes(']')
      ? tries.reduce<Node[]>((found, pattern) => (found.length > 0 ? found : at(text.matchAll(pattern))), [])
      : [];
  parsed.set(bytes, documents);
  return documents;
}

/** Every value in a document, the outer before the inner. */
export function* valuesIn(node: Node): Generator<Node> {
  if (node.type !== 'property') yield node;
  for (const child of node.type === 'property' ? (node.children?.slice(1) ?? []) : (node.children ?? []))
    yield* valuesIn(child);
}

export function textAt(text: string, { offset, length }: Node): string {
  return text.slice(offset, offset + length);
}

/** The solution's files that change if a field gets this text, or is removed. */
export function withField(solution: Solution, file: string, node: Node, now: string | null): Files {
  const changes = new Map<string, Buffer | null>();
  const text = String(solution.get(file));
  const edited = splice(text, node, now);
  changes.set(file, Buffer.from(edited));
  const outward = [node];
  for (let outer = node.parent; outer; outer = outer.parent) if (outer.type !== 'property') outward.push(outer);

  for (const [path, bytes] of solution) {
    const copy = path === file ? undefined : copyOf(outward, documentsIn(bytes));
    if (copy) changes.set(path, Buffer.from(splice(String(bytes), copy, now)));
  }
  // A digest may also be that of a part of the document, written with sorted keys and no spaces.
  const parts = [...solution.values()].some((bytes) => /[0-9a-f]{32}/.test(bytes.toString('latin1'))) ? outward : [];
  const replaced = parts.flatMap((part): [string, string][] => {
    const after =
      part === node ? now : edited.slice(part.offset, part.offset + part.length + edited.length - text.length);
    const [was, is] = [textAt(text, part), after ?? ''].map(canonicalOf);
    return was && is ? [[was, is]] : [];
  });
  return withDigests(solution, changes, replaced);
}

/** The same for a whole file. Its exact copies change with it, unless it is removed. */
export function withFile(solution: Solution, file: string, now: Buffer | null): Files {
  const was = solution.get(file) as Buffer;
  const copies = now === null ? [] : [...solution].filter(([, bytes]) => bytes.equals(was)).map(([path]) => path);
  return withDigests(solution, new Map([file, ...copies].map((path) => [path, now])), []);
}

/** The field's counterpart in the largest copy of what holds it. */
function copyOf(outward: Node[], documents: Node[]): Node | undefined {
  const [node] = outward as [Node];
  const candidates = documents.flatMap((document) => [...valuesIn(document)]);
  for (const original of outward.toReversed()) {
    const [name, value] = [getNodePath(original).at(-1), essenceOf(original)];
    const isCopy = (other: Node): boolean =>
      other.type === original.type &&
      other.children?.length === original.children?.length &&
      essenceOf(other) === value &&
      (value.length >= TELLING_LENGTH ||
        !other.parent ||
        (typeof name === 'string' && getNodePath(other).at(-1) === name));
    const copy = candidates.find(isCopy);
    if (copy) return findNodeAtLocation(copy, getNodePath(node).slice(getNodePath(original).length));
  }
}

const essences = new WeakMap<Node, string>();

/** The same for equal values, whatever the order of their fields. */
function essenceOf(node: Node): string {
  const parts = (): string[] => node.children?.map(essenceOf) ?? [];
  const essence =
    essences.get(node) ??
    (node.children
      ? `${node.type}(${node.type === 'object' ? parts().sort() : parts()})`.replace(/^(\w)\w+/, '$1')
      : JSON.stringify(getNodeValue(node)));
  essences.set(node, essence);
  return essence;
}

function splice(text: string, node: Node, now: string | null): string {
  const whole = now === null && node.parent?.type === 'property' ? node.parent : node;
  const [before, after] = [text.slice(0, whole.offset), text.slice(whole.offset + whole.length)];
  if (now !== null) return before + now + after;
  if (!whole.parent) return before + after;
  return /^\s*,/.test(after) ? before + after.replace(/^\s*,\s*/, '') : before.trimEnd().replace(/,$/, '') + after;
}

function canonicalOf(text: string): string | undefined {
  try {
    return canonicalJson(tryParseExact(text));
  } catch {
    // It is no JSON, or has no canonical spelling.
    return undefined;
  }
}

/** A file whose digests are brought up to date has a new digest itself, so this goes round until nothing changes. */
function withDigests(solution: Solution, edits: Files, parts: [was: string, now: string][]): Files {
  let changes = new Map(edits);
  for (let round = 0; round < solution.size; round++) {
    const files = [...changes].flatMap(([path, now]) => (now ? [[solution.get(path) as Buffer, now] as const] : []));
    const digests = new Map(
      [...parts, ...files].flatMap(([was, now]) =>
        ALGORITHMS.map((name) => [hash(name, was), hash(name, now)] as const),
      ),
    );
    const next = new Map(edits);
    for (const [path, bytes] of solution) {
      const text = textOf(edits.has(path) ? edits.get(path) : bytes);
      const repaired = text?.replace(
        /(?<![0-9a-f])[0-9a-f]{32,128}(?![0-9a-f])/g,
        (digest) => digests.get(digest) ?? digest,
      );
      if (repaired !== undefined && repaired !== text) next.set(path, Buffer.from(repaired));
    }
    const isSettled = [...next].every(
      ([path, bytes]) => bytes === changes.get(path) || bytes?.equals(changes.get(path) ?? Buffer.alloc(0)),
    );
    changes = next;
    if (isSettled) break;
  }
  return changes;
}
