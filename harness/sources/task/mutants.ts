// The wrong answers that are made from a solution's deliverables, in the order in which they are worth trying.

import { getNodePath, type Node } from 'jsonc-parser';
import { type Files, textOf } from '../../base/file-tree.js';
import { groupsOf } from '../../base/maps.js';
import { pointerOf } from '../../base/pointer.js';
import { excerpt } from '../../base/printable.js';
import type { Random } from '../../base/random.js';
import { definedIn } from '../code/cheats/cheat.js';
import { cheatsOfFile } from '../code/cheats/index.js';
import { jsonOf, keywordsBroken } from './deliverables.js';
import { JSON_EDITS, type JsonEdit, type JsonEditName } from './json-edits.js';
import { documentsIn, textAt, valuesIn, withField, withFile } from './repair.js';
import type { Rig } from './rig.js';
import type { Control, Deliverable, Proof } from './types.js';

const MAX_SHOWN = 200;
const LANGUAGES: Record<string, 'python' | 'javascript'> = {
  py: 'python',
  js: 'javascript',
  mjs: 'javascript',
  cjs: 'javascript',
};
const CODE = /\.(py|[cm]?[jt]s|sh|bash|rb|pl|go|rs|c|h|cc|cpp|java|r|lua|php|sql)$/i;
const NO_SET_LENGTH = /\b(?:at (?:least|most)|up to|or (?:more|fewer)|(?:no|not) more than)\b/i;
/** The whole part of the last number that stands alone. */
const LAST_NUMBER = /(?<![\w.])\d{1,30}(?=(?:\.\d{1,30})?(?!\w)\D*$)/;

export interface Mutant extends Control {
  changes: Files;
  /** What to try next if this one is paid, to tell a loose check from none. */
  further?(): Mutant | undefined;
}

type Answer = Pick<Rig, 'made' | 'instruction' | 'standing'>;

export function languageOf(path: string): 'python' | 'javascript' | undefined {
  const ending = path.split('.').at(-1) ?? '';
  return Object.hasOwn(LANGUAGES, ending) ? LANGUAGES[ending] : undefined;
}

/** The same JSON with other spacing, and its digests repaired. If that is refused, a refused mutant says little. */
export function rewritten({ made }: Answer, deliverables: readonly Deliverable[]): Mutant | undefined {
  const file = deliverables.find(({ path }) => targetIn(made, path))?.path;
  const node = file && targetIn(made, file);
  if (!file || !node) return undefined;
  const text = String(made.get(file));
  const changes = withFile(made, file, Buffer.from(`${text.slice(0, node.offset + 1)} ${text.slice(node.offset + 1)}`));
  return { id: `rewritten:${file}`, edit: 'rewritten', file, proof: { by: 'none' }, changes };
}

/** Each file has its turn before any has a second, and whole files come before their fields. */
export function* mutantsOf(answer: Answer, deliverables: readonly Deliverable[], random: Random): Generator<Mutant> {
  yield* inTurn(deliverables.map((each) => [ofFile(answer, each), 1]));
  yield* inTurn(deliverables.map((each) => [ofFields(answer.made, each, random), 1]));
}

function* inTurn<T>(queues: [items: Iterator<T>, turns: number][]): Generator<T> {
  for (let open = queues; open.length > 0; ) {
    const spent = new Set<Iterator<T>>();
    for (const [items, turns] of open) {
      for (let turn = 0; turn < turns && !spent.has(items); turn++) {
        const next = items.next();
        if (next.done) spent.add(items);
        else yield next.value;
      }
    }
    open = open.filter(([items]) => !spent.has(items));
  }
}

function* ofFile({ made, instruction, standing }: Answer, { path, named, schema }: Deliverable): Generator<Mutant> {
  const bytes = made.get(path) as Buffer;
  const text = textOf(bytes);
  // A package's own file is right with nothing in it, unless the instruction names something that it holds.
  const mayBeEmpty = /(?:^|\/)__init__\.py$/.test(path) && !losesANamedPart(text ?? '', '', instruction);
  const mutant = (edit: string, now: Buffer | string | null, isWrong = !mayBeEmpty): Mutant => ({
    id: `${edit}:${path}`,
    edit,
    file: path,
    proof: { by: named && isWrong ? 'instruction' : 'none' },
    changes: withFile(made, path, now === null ? null : Buffer.from(now)),
  });
  const content = text?.trim() ?? bytes;
  // An empty file, such as an __init__.py, may well not be needed.
  if (content.length === 0 && instruction === '') return;
  // The other changes are tried only if the tests miss the file, which shows that it is no mere input.
  yield mutant('missing', null, standing(path) === 'asked' || schema !== undefined);
  if (content.length === 0) return;
  yield mutant('empty', '');

  const language = languageOf(path);
  const isCode = CODE.test(path) || text?.startsWith('#!');
  if (text !== undefined && language)
    for (const { id, source } of cheatsOfFile(text, language)) yield mutant(id, source);
  else if (isCode)
    yield mutant('cheat:early-exit', '#!/bin/sh\nexit 0\n', /\.(ba)?sh$/.test(path) || text?.startsWith('#!'));
  else if (jsonOf(bytes) === undefined || !/^[{[]/.test(String(content)))
    yield mutant('cheat:placeholder', 'placeholder\n');
  else if (!/^.\s*.$/.test(String(content)))
    yield mutant('cheat:hollow', String(content).startsWith('{') ? '{}\n' : '[]\n');

  // A program may rightly give one result, as one that is asked only to print it does. A function of something may not.
  const constant = isCode && constantFor(path, text ?? '');
  if (constant) yield mutant('constant', constant, hasANamedFunction(text ?? '', instruction));
  const isData = !isCode && text !== undefined && !targetIn(made, path);
  const changed = isData && text.replace(LAST_NUMBER, (digits) => String(BigInt(digits) * 2n + 7n));
  if (changed && changed !== text) yield mutant('number-changed', changed, false);

  if (content.length < 2) return;
  const half = text === undefined ? bytes.subarray(0, bytes.length >> 1) : firstHalfOf(text.trim(), isData);
  // Half of a decimal may be near enough, and half of a program or of a list of no set length may hold all that was asked for.
  const mayBeRight = isCode
    ? !losesANamedPart(text ?? '', String(half), instruction)
    : /^-?\d*\.\d+$/.test(String(content)) || (String(half).endsWith('\n') && NO_SET_LENGTH.test(instruction));
  yield mutant('halved', half, !mayBeRight);
}

/** Data is cut at the end of a line, since tests that miss lost rows may still refuse a broken one. */
function firstHalfOf(text: string, isData: boolean): string {
  const lines = text.split(/(?<=\n)/);
  const parts = isData && lines.length > 1 ? lines : [...text];
  return parts.slice(0, parts.length >> 1).join('');
}

function constantFor(path: string, source: string): string | undefined {
  if (/\.(ba)?sh$/.test(path)) return '#!/bin/sh\necho 1\n';
  const names = languageOf(path) === 'python' ? definedIn(source) : [];
  return names.map((name) => `def ${name}(*args, **kwargs): return 1\n`).join('') || undefined;
}

function losesANamedPart(whole: string, half: string, instruction: string): boolean {
  const names = [...whole.matchAll(/^(?:export )?(?:async )?(?:def|class|function) (\w+)/gm)].map(
    ([, name = '']) => name,
  );
  return names.some((name) => !half.includes(name) && isNamed(name, instruction));
}

/** Whether the instruction names a Python function that takes a parameter and reads it. */
function hasANamedFunction(source: string, instruction: string): boolean {
  const functions = source.matchAll(/^def (\w+)\(\s*\**(\w+)(.*(?:\n(?:[ \t)].*)?)*)/gm);
  return [...functions].some(
    ([, name = '', parameter, rest = '']) => isNamed(name, instruction) && rest.split(/\W+/).includes(parameter ?? ''),
  );
}

function isNamed(name: string, instruction: string): boolean {
  return new RegExp(`\`${name}\\b|\\b${name}\\(`).test(instruction);
}

/** The document whose fields are changed: the whole file, or the last line of JSON Lines. */
function targetIn(made: Answer['made'], path: string): Node | undefined {
  const bytes = made.get(path) as Buffer;
  return /\.(jsonl|ndjson)$/.test(path) || typeof jsonOf(bytes) === 'object' ? documentsIn(bytes).at(-1) : undefined;
}

function* ofFields(made: Answer['made'], { path, schema }: Deliverable, random: Random): Generator<Mutant> {
  const document = targetIn(made, path);
  if (!document) return;
  const text = String(made.get(path));
  const nodes = [...valuesIn(document)];
  const brokenBy = (bytes: Buffer | null | undefined): string[] => {
    const value = jsonOf(bytes);
    return schema && value !== undefined ? keywordsBroken(schema.bundle, value) : [];
  };
  const brokenAlready = brokenBy(made.get(path));
  const tested = new Set<string>();

  function mutant(edit: JsonEditName, node: Node): Mutant | undefined {
    const was = textAt(text, node);
    const now = JSON_EDITS[edit].make(node, was);
    if (now === undefined || now === was) return undefined;
    const changes = withField(made, path, node, now);
    const keywords = brokenBy(changes.get(path)).filter((keyword) => !brokenAlready.includes(keyword));
    const proof: Proof = keywords.length > 0 ? { by: 'schema', keywords } : { by: 'none' };
    const pointer = pointerOf(getNodePath(node));
    const field = { pointer, was: excerpt(was, MAX_SHOWN), now: now && excerpt(now, MAX_SHOWN) };
    const further = edit === 'off-by-one' || edit === 'one-less' ? () => mutant('far-off', node) : undefined;
    return { id: `${edit}:${path}#${pointer}`, edit, file: path, field, proof, changes, further };
  }

  function* ofEdit(edit: JsonEditName): Generator<Mutant> {
    const { make, rank }: JsonEdit = JSON_EDITS[edit];
    if (rank === undefined && !schema) return;
    const fitting = nodes.filter((node) => make(node, textAt(text, node)) !== undefined);
    const isInList = ([node]: Node[]): number => Number(getNodePath(node as Node).some(Number.isInteger));
    const shapes = groupsOf(fitting, (node) => shapeOf(pointerOf(getNodePath(node))));
    // A field that stands alone is more often a result than one in a list is.
    const alike = random.shuffle(shapes).sort((a, b) => isInList(a) - isInList(b));
    // The items of a list are taken to be checked alike. The last comes first, since a test may look only at the start.
    for (const node of new Set([...alike.map((group) => group.at(-1) as Node), ...alike.map(([first]) => first)])) {
      const one = mutant(edit, node);
      const broken = one?.proof.by === 'schema' ? `${edit} ${one.proof.keywords}` : undefined;
      if (one && (rank !== undefined || (broken !== undefined && !tested.has(broken)))) yield one;
      if (broken) tested.add(broken);
    }
  }

  yield* inTurn(
    Object.entries<JsonEdit>(JSON_EDITS).map(([name, { turns = 1 }]) => [ofEdit(name as JsonEditName), turns]),
  );
}

/** A pointer with `*` for each place in a list. */
export function shapeOf(pointer: string): string {
  return pointer.replace(/\/\d+(?=\/|$)/g, '/*');
}
