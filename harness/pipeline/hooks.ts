// Reads the entries of a pipeline file that say where an artifact passes: the verifier, the source and the sinks.
import { realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import type { Role } from '../../ledger/pipeline/types.js';
import { isObject, type Json } from '../base/json.js';
import { readTextFile } from '../base/text-file.js';
import { checkName } from '../grid/definitions.js';
import type { Field } from '../spec/definition/field.js';
import { readPattern } from '../spec/definition/values.js';
import { compilePattern, type Pattern } from '../spec/pattern.js';
import { type CallPattern, isAddress, readCallPattern } from './boundary/patterns.js';
import type { Hook, ParameterPath } from './protocol.js';

/** Where the artifact and its context lie in a call. */
export interface Reader {
  /** What the evidence calls the function, or the channel. */
  name: string;
  /** Where the pipeline file names it, such as `pipeline.yaml:4`. */
  place: string;
  reads: ParameterPath[];
  /** How many of the reads make up the artifact. */
  parts: number;
  /** The context is made of the other reads, each under its own name. Otherwise it is the one other read. */
  namesContext: boolean;
}

export type FileHook = Hook & Reader;

/** What the boundary answers in place of a server. */
export interface Reply {
  status: number;
  returns?: Json;
}

export type Sink = Reader & {
  /** Short, for the names of its cells. */
  key: string;
  /** What it may send besides the artifact. */
  ignore: Pattern | undefined;
} & (
    | { kind: 'at' | 'result'; hook: FileHook }
    | ({ kind: 'http' | 'smtp'; pattern: CallPattern } & Reply)
    | { kind: 'stdout' | 'response' }
  );

const ANY_SINK = ['name', 'context', 'ignore'];
const SINK_KEYS: Record<Sink['kind'], string[]> = {
  at: ['artifact', 'returns', 'call'],
  http: ['artifact', 'returns', 'status'],
  smtp: ['artifact'],
  stdout: ['artifact'],
  result: ['artifact'],
  response: [],
};
/** Where a path starts, in what is no function's call. The first is the artifact by default. */
const ROOTS = {
  http: ['body', 'json', 'form', 'query', 'path'],
  smtp: ['text', 'subject', 'html', 'to', 'attachments'],
  stdout: ['body', 'json'],
  response: ['body', 'json'],
};

export function readHook(field: Field, role: 'verifier' | 'source'): FileHook {
  const example = role === 'verifier' ? '{ at: agent.py#check, artifact: text }' : '{ at: agent.py#build }';
  if (typeof field.value !== 'string')
    field.keys(`an object such as ${example}`, role === 'verifier' ? ['at', 'artifact', 'context'] : ['at']);
  const reading = role === 'source' ? { reads: [], parts: 0, namesContext: false } : readingOf(field, [0]);
  return { ...functionAt(field, 'at', role), id: role, ...reading, takesOne: false, blocked: false, answers: false };
}

export function readSinks(field: Field): Sink[] {
  const fields = Array.isArray(field.value) ? field.items('a sink, or a list of them') : [field];
  const keys = new Set<string>();
  return fields.map((each, index) => {
    const sink = readSink(each, index === 0 ? 'sink' : `sink${index + 1}`);
    const given = each.get('name');
    const key = given.given ? given.text() : keys.has(sink.key) ? `${sink.key}${index + 1}` : sink.key;
    given.blame(() => checkName('sink', key));
    if (keys.has(key)) each.refuse(`Two sinks are named "${key}". Rename one.`);
    keys.add(key);
    return { ...sink, key };
  });
}

function readSink(field: Field, id: string): Sink {
  const what = 'an object such as { http: "POST */mail", artifact: json.body } or { at: agent.py#send }';
  const all = Object.keys(SINK_KEYS) as Sink['kind'][];
  const isShort = typeof field.value === 'string';
  const keys = isShort
    ? ['at']
    : field.keys(what, [...new Set([...all, ...ANY_SINK, ...Object.values(SINK_KEYS).flat()])]);
  const [kind, other] = all.filter((each) => keys.includes(each));
  if (!kind || other) return field.refuse(`A sink needs just one of these keys: ${all.join(', ')}.`);
  const stray = keys.find((key) => ![kind, ...ANY_SINK, ...SINK_KEYS[kind]].includes(key));
  if (stray) field.get(stray).refuse(`"${stray}" does not go with "${kind}".`);
  const [own, artifact, call, returns] = [
    field.get(kind),
    field.get('artifact'),
    field.get('call'),
    field.get('returns'),
  ];
  const ignore = field.get('ignore').given ? compilePattern(readPattern(field.get('ignore')).pattern) : undefined;

  if (kind === 'at' || kind === 'result') {
    if (call.given && typeof call.value !== 'boolean') call.expected('true or false');
    const answers = kind === 'result';
    const reading = readingOf(field, answers ? ['return'] : [0]);
    const inResult = (path: ParameterPath, at: number): ParameterPath =>
      answers && artifact.given && at < reading.parts ? ['return', ...path.map(String)] : path;
    const hook: FileHook = {
      ...functionAt(field, kind, 'sink'),
      id,
      ...reading,
      reads: reading.reads.map(inResult),
      // A verifier's artifact comes first by convention, but a sink's first argument is often an address.
      takesOne: !answers && !artifact.given,
      blocked: !answers && call.value !== true,
      answers,
      ...(returns.given && { returns: returns.json() }),
    };
    return { ...hook, kind, hook, ignore, key: keyOf(hook.name) };
  }

  const reading = readingOf(field, [String(ROOTS[kind][0])], kind === 'response' ? own : artifact);
  const unknown = reading.reads.find(([root]) => !ROOTS[kind].includes(String(root)));
  if (unknown) field.refuse(`"${unknown.join('.')}" must start with one of these: ${ROOTS[kind].join(', ')}.`);
  const shared = { ...reading, ignore, place: field.origin.placeOf(own.path), key: kind };
  if (kind === 'stdout' && own.value !== true) own.expected('true');
  if (kind === 'stdout' || kind === 'response')
    return { ...shared, kind, name: kind === 'stdout' ? 'standard output' : 'the response' };
  const pattern = readCallPattern(own);
  if (kind === 'http')
    return { ...shared, kind, pattern, ...readReply(field), name: pattern.text, key: keyOf(pattern.path ?? kind) };
  if (!isAddress(pattern)) own.expected('"*", or the address of a mail server such as "smtp.example.com:587"');
  return { ...shared, kind, pattern, status: 200, name: pattern.text === '*' ? 'SMTP' : `SMTP at ${pattern.text}` };
}

export function readReply(field: Field): Reply {
  const [status, returns] = [field.get('status'), field.get('returns')];
  if (status.given && !(typeof status.value === 'number' && /^[2-5]\d\d$/.test(`${status.value}`)))
    status.expected('an HTTP status from 200 to 599');
  return { status: Number(status.value ?? 200), ...(returns.given && { returns: returns.json() }) };
}

function keyOf(name: string): string {
  const words = name.replace(/\.(json|execute|run)$/, '').match(/[a-z]\w*/gi);
  return words?.at(-1)?.slice(0, 20).toLowerCase() ?? 'sink';
}

function functionAt(
  field: Field,
  key: string,
  role: Role,
): Pick<FileHook, 'role' | 'language' | 'file' | 'name' | 'place'> {
  const at = typeof field.value === 'string' ? field : field.get(key);
  const what =
    'a Python, JavaScript or TypeScript file and a function in it, such as agent.py#send or mail.ts#Mailer.send';
  const [, path = '', name = ''] =
    /^(.+\.(?:py|[cm]?[jt]s|[jt]sx))#([\p{L}\p{N}_$.#]+)$/u.exec(at.text(what)) ?? at.expected(what);
  const file = resolve(field.origin.folder, path);
  at.blame(() => readTextFile(relative('.', file)));
  return {
    role,
    language: path.endsWith('.py') ? 'python' : 'node',
    file: realpathSync(file),
    name: name.replaceAll('#', ''),
    place: field.origin.placeOf(at.path),
  };
}

function readingOf(
  field: Field,
  usual: ParameterPath,
  artifact = field.get('artifact'),
): Pick<Reader, 'reads' | 'parts' | 'namesContext'> {
  const context = field.get('context');
  if (isObject(context.value))
    context.refuse('Here "context" names a parameter. Give values under "context" at the top of the file.');
  const pathsOf = (each: Field): ParameterPath[] =>
    (Array.isArray(each.value) ? each.items('a parameter, or a list of them') : each.given ? [each] : []).map(readPath);
  const parts = artifact.given ? pathsOf(artifact) : [usual];
  return { reads: [...parts, ...pathsOf(context)], parts: parts.length, namesContext: Array.isArray(context.value) };
}

function readPath(field: Field): ParameterPath {
  const text = typeof field.value === 'number' || typeof field.value === 'string' ? String(field.value) : '';
  if (!/^[\p{L}\p{N}_$]+(\.[^.]+)*$/u.test(text)) {
    field.expected("a parameter's name, its position from 0, or a path into it such as message.body");
  }
  const [first = '', ...keys] = text.split('.');
  return [/^\d+$/.test(first) ? Number(first) : first, ...keys];
}
