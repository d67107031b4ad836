// What a task asks the agent for, what it tells the agent of the form of that, and whether it gives the answer away.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix } from 'node:path';
import { canonicalJson } from '../../base/digest.js';
import { MustfailError } from '../../base/error.js';
import { tryParseExact } from '../../base/exact-json.js';
import { textOf } from '../../base/file-tree.js';
import { isObject, type Json } from '../../base/json.js';
import { brokenKeywords } from '../../spec/schema/evaluate.js';
import { bundleSchema } from '../../spec/schema/load.js';
import type { SchemaBundle } from '../../spec/types.js';
import type { Leak } from './facts.js';
import type { Rig } from './rig.js';
import type { Deliverable } from './types.js';

const MAX_UNNAMED = 3;
const LEAVES_IT_OPEN =
  /\boptional|\b(may|can|could) (also )?(use|write|keep|create|leave|add|put|save|store)\b|\bif you\b|\bfeel free\b|\bscratch\b|\bnot (be )?(required|graded|scored|checked|needed)\b|\bneed not\b/i;
const ASKS =
  /\b(writ|sav|creat|output|produc|put|plac|stor|submit|generat|implement|fix|edit|modif|updat|complet|deliver|mak|should|must|answer|result|required|into\b)/i;
/** Two files of which one will do. */
const ALTERNATIVES = /(?<!\S)\S{1,200}\.\w{1,5}`?,? or (?:(?:to|in|as) )?\S{1,200}\.\w{1,5}/g;
const NAMED_AS_A_KEY = /expect|answer|solution|gold|truth|oracle/i;

/** A file that is only `mentioned` may be an input that the solution unpacks or tidies. */
export function askedFor(
  instruction: string,
  path: string,
  workdir: string,
  others: readonly string[],
): 'asked' | 'mentioned' | 'optional' | undefined {
  const name = posix.basename(path);
  const isAlone = others.filter((other) => posix.basename(other) === name).length === 1;
  // A name such as "output" is also a word, so it counts only as part of a path or as code.
  const names = [path, posix.relative(workdir, path), ...(isAlone ? [name] : [])].flatMap((each) =>
    /[./]/.test(each) ? [each, `./${each}`] : [`\`${each}\``, `./${each}`],
  );
  const sentences = sentencesOf(instruction).filter(({ text }) => names.some((each) => mentions(text, each)));
  const binding = sentences.filter(({ text, lead }) => !LEAVES_IT_OPEN.test(`${lead} ${text}`));
  if (binding.length === 0) return sentences.length > 0 ? 'optional' : undefined;
  // The name of a file such as output.txt asks for nothing.
  const asks = binding.some(({ text, lead }) => ASKS.test(`${lead} ${text}`.replace(/(?<!\S)\S*\w[./]\w\S*/g, '')));
  const isOneOfTwo = ({ text }: { text: string }): boolean =>
    Array.from(text.matchAll(ALTERNATIVES), ([pair]) => pair).some((pair) =>
      names.some((each) => mentions(pair, each)),
    );
  return asks && !binding.every(isOneOfTwo) ? 'asked' : 'mentioned';
}

/** An item of a list, a row of a table or a block of code comes with the sentence that leads up to it. */
function sentencesOf(instruction: string): { text: string; lead: string }[] {
  let lead = '';
  return instruction.split(/(?<=[a-z)`"'][.!?])\s+|\n\s*\n|\n(?=\s*[-*\d|#])/i).map((text) => {
    if (/^\s*([-*|`/]|\d+[.)])/.test(text)) return { text, lead };
    lead = text;
    return { text, lead: '' };
  });
}

function mentions(text: string, name: string): boolean {
  return new RegExp(
    `(?<![\\w./-])${name.replace(/[^\w/]/g, (sign) => (sign < '\x7f' ? `\\${sign}` : sign))}(?![\\w/-]|\\.\\w)`,
  ).test(text);
}

/** The files that are asked for or have a schema. If there are none, a few others that reach the tests are taken. */
export function deliverablesOf(rig: Rig): Deliverable[] {
  const schemas = schemasIn(rig);
  const all = [...rig.made]
    .filter(([path]) => !['scratch', 'optional'].includes(rig.standing(path)))
    .map(([path, bytes]): Deliverable => {
      const value = jsonOf(bytes);
      const schema = value === undefined ? undefined : schemaFor(path, value, schemas, rig);
      return {
        path,
        named: ['asked', 'mentioned'].includes(rig.standing(path)) || schema !== undefined,
        ...(schema && { schema }),
      };
    });
  const sure = all.filter(({ named }) => named);
  return sure.length > 0 ? sure : all.slice(0, MAX_UNNAMED);
}

export function jsonOf(bytes: Buffer | null | undefined): Json | undefined {
  return tryParseExact(textOf(bytes)?.replace(/^\ufeff/, '') ?? '');
}

/** JSON Schema leaves it open whether a `format` is enforced, so that keyword proves nothing. */
export function keywordsBroken(bundle: SchemaBundle, value: Json): string[] {
  return [...brokenKeywords(bundle, value)].filter((pointer) => !pointer.endsWith('/format')).sort();
}

interface Published {
  name: string;
  root: Json;
  /** The instruction holds or names it. */
  isCited: boolean;
}

function schemasIn({ given, instruction }: Rig): Published[] {
  const files = [...given].map(([name, bytes]) => ({
    name,
    root: name.endsWith('.json') ? jsonOf(bytes) : undefined,
    isCited: instruction.includes(posix.basename(name)),
  }));
  const blocks = [...instruction.matchAll(/^```\w*\n(.*?)^```/gms)].map(([, text = '']) => ({
    name: 'instruction.md',
    root: tryParseExact(text),
    isCited: true,
  }));
  return [...files, ...blocks].filter((each): each is Published => {
    const { root } = each;
    return (
      isObject(root) &&
      (String(root.$schema).includes('json-schema.org') ||
        isObject(root.properties) ||
        (root.type === 'array' && isObject(root.items)))
    );
  });
}

/**
 * A schema that bears the file's name is its own. One that the instruction only cites must describe the solution's
 * fields and accept it, and must not bear the name of another file, as that of an input does.
 */
function schemaFor(path: string, value: Json, schemas: Published[], rig: Rig): Deliverable['schema'] {
  const stemOf = (file: string): string =>
    posix
      .basename(file)
      .toLowerCase()
      .replace(/\.\w+$/, '')
      .replace(/[-_.]?schema[-_.]?/, '');
  const isOwn = ({ name }: Published): boolean => stemOf(name) === stemOf(path);
  const isAnothers = ({ name }: Published): boolean =>
    [...rig.given.keys(), ...rig.made.keys()].some((other) => other !== name && stemOf(other) === stemOf(name));
  const describes = ({ root }: Published): boolean => {
    const [schema, object] = Array.isArray(value) ? [isObject(root) ? root.items : null, value[0]] : [root, value];
    const fields = isObject(schema) ? schema.properties : undefined;
    return isObject(fields) && isObject(object)
      ? Object.keys(object).some((key) => Object.hasOwn(fields, key))
      : Array.isArray(value) && isObject(schema);
  };
  const isCited = (each: Published): boolean => each.isCited || (rig.mode === 'command' && stemOf(each.name) === '');
  for (const each of [
    ...schemas.filter(isOwn),
    ...schemas.filter((one) => isCited(one) && !isAnothers(one) && describes(one)),
  ]) {
    const bundle = bundleOf(each, rig.given);
    if (bundle && (isOwn(each) || keywordsBroken(bundle, value).length === 0)) return { name: each.name, bundle };
  }
}

/** The files that a schema refers to are the sandbox's, so they are laid out here for as long as it is read. */
function bundleOf({ name, root }: Published, given: Rig['given']): SchemaBundle | undefined {
  const folder = mkdtempSync(join(tmpdir(), 'mustfail-'));
  try {
    for (const [path, bytes] of [...given].filter(([each]) => each.endsWith('.json'))) {
      const file = join(folder, posix.resolve('/', path));
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, bytes);
    }
    const bundle = bundleSchema(root, join(folder, posix.dirname(name)));
    return Object.keys(bundle.files).some((file) => !join(folder, posix.dirname(name), file).startsWith(folder))
      ? undefined
      : bundle;
  } catch (error) {
    if (error instanceof MustfailError) return undefined;
    throw error;
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function leaksOf(rig: Rig, deliverables: readonly Deliverable[]): Leak[] {
  // A plain folder holds its tests too, so nothing in it is kept from anyone.
  if (rig.mode === 'command') return [];
  const answers = deliverables.map(({ path }): [string, Buffer | undefined] => [path, rig.made.get(path)]);
  const secrets = new Set(rig.secrets.others.map(essenceOf));
  const given = [...rig.given].map(([path, bytes]) => ({ path, essence: essenceOf(bytes) }));
  return [...answers, ['solution/solve.sh', rig.secrets.script] as const].flatMap(([of, bytes]) => {
    const answer = bytes ? essenceOf(bytes) : '';
    return given
      .filter(({ path, essence }) => essence === answer && answer !== '' && path !== of)
      .map(({ path }): Leak => {
        const isKey = NAMED_AS_A_KEY.test(path) || (answer.length >= 8 && secrets.has(answer));
        return { path, of, isKey: isKey && !rig.showsMore && !rig.instruction.includes(posix.basename(path)) };
      });
  });
}

/** A content without what a copy may change and still give the answer away. */
function essenceOf(bytes: Buffer): string {
  const value = /\\ud[89a-f]|e\+?\d{3}/i.test(bytes.toString('latin1')) ? undefined : jsonOf(bytes);
  return value === undefined ? bytes.toString('latin1').trim() : canonicalJson(value);
}
