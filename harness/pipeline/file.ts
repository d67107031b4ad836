// Reads a pipeline file. docs/pipeline.md describes it, and schemas/pipeline.json is its schema.
import { readFileSync, realpathSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import type { Role } from '../../ledger/pipeline/types.js';
import { MustfailError, messageOf } from '../base/error.js';
import { isObject } from '../base/json.js';
import { readTextFile } from '../base/text-file.js';
import { checkName } from '../grid/definitions.js';
import { readDefinition } from '../spec/definition/document.js';
import type { Field } from '../spec/definition/field.js';
import { readPattern } from '../spec/definition/values.js';
import { MAX_SPEC_BYTES } from '../spec/limits.js';
import { loadSpec } from '../spec/load.js';
import { compilePattern, type Pattern } from '../spec/pattern.js';
import type { Context, Spec } from '../spec/types.js';
import { escapeIn, keepingHooks } from './command.js';
import type { ParameterPath } from './protocol.js';
import { escapeError, hookError, type PlacedHook } from './refusals.js';

export interface Scenario {
  name: string;
  command: string;
  /** It outranks what the program gives its verifier. */
  context: Context;
}

export interface FileHook extends PlacedHook {
  /** The context is made of its reads after the first, each under its own name. Otherwise it is the second read. */
  namesContext: boolean;
}

export interface Pipeline {
  /** From the working folder. */
  file: string;
  /** The file's own, in which the commands run. */
  folder: string;
  spec: Spec;
  specFile: string;
  scenarios: Scenario[];
  env: Record<string, string>;
  hooks: { verifier: FileHook; sink: FileHook; source?: FileHook };
  /** What the sink may send besides the artifact. */
  ignore: Pattern | undefined;
  /** For each hooked file of Node, its source with the hooks in it. */
  rewritten: Map<string, string>;
  /** The user's own cells. */
  cells: Field[];
  sources: string[];
  /** The folder of a recording that answers when no endpoint is named. */
  recording: string | undefined;
}

const KEYS = ['command', 'scenarios', 'spec', 'verifier', 'sink', 'source', 'context', 'env', 'cells', 'sources'];

const HOOK_KEYS: Record<Role, string[]> = {
  verifier: ['at', 'artifact', 'context'],
  sink: ['at', 'artifact', 'context', 'returns', 'call', 'ignore'],
  source: ['at'],
};

export function readPipelineFile(file: string): Field {
  return readDefinition(file, 'A pipeline file', MAX_SPEC_BYTES);
}

export async function loadPipeline(file: string): Promise<Pipeline> {
  const root = readPipelineFile(file);
  if (!isObject(root.value))
    root.refuse('A pipeline file must be an object with "command", "spec", "verifier" and "sink".');
  root.keys('an object', [...KEYS, 'recording', '$schema']);
  const { folder } = root.origin;
  const pathOf = (field: Field, what: string): string => relative('.', resolve(folder, field.text(what)));
  const listOf = (field: Field, what: string): Field[] => (field.given ? field.items(what) : []);

  const hooks = {
    verifier: readHook(root.get('verifier'), 'verifier'),
    sink: readHook(root.get('sink'), 'sink'),
    ...(root.get('source').given && { source: readHook(root.get('source'), 'source') }),
  };
  const twin = Object.values(hooks).find((one, at, all) =>
    all.slice(0, at).some((other) => other.file === one.file && other.name === one.name),
  );
  if (twin)
    root.get(twin.role).refuse(`${twin.name} has two hooks. Name a function that does only the ${twin.role}'s work.`);
  const ignore = root.get('sink').get('ignore');
  const specFile = pathOf(root.get('spec'), 'the path of a spec, such as spec.yaml');
  return {
    file: relative('.', file).replaceAll('\\', '/'),
    folder,
    scenarios: readScenarios(root, hooks.sink),
    env: readEnvironment(root.get('env')),
    hooks,
    ignore: ignore.given ? compilePattern(readPattern(ignore).pattern) : undefined,
    cells: listOf(root.get('cells'), 'a list of cells'),
    sources: listOf(root.get('sources'), 'a list of globs').map((glob) => glob.text('a glob, such as prompts/*.txt')),
    recording: root.get('recording').given ? pathOf(root.get('recording'), 'the folder of a recording') : undefined,
    specFile,
    spec: await loadSpec(specFile),
    rewritten: await rewriteForNode(Object.values(hooks)),
  };
}

function readScenarios(root: Field, sink: FileHook): Scenario[] {
  const [command, scenarios] = [root.get('command'), root.get('scenarios')];
  if (command.given && scenarios.given) scenarios.refuse('Give "command" or "scenarios", and not both.');
  const several = scenarios.given || Array.isArray(command.value);
  const fields = several ? (scenarios.given ? scenarios : command).items('a list of commands') : [command];
  const names = new Set<string>();
  return fields.map((field, index) => {
    const isFull = several && isObject(field.value);
    if (isFull) field.keys('a scenario', ['name', 'command', 'context']);
    const line = isFull ? field.get('command') : field;
    const text = line.text('a command line, such as python agent.py');
    if (/^\S*\u00a0/.test(text))
      line.refuse('The command has a no-break space, which the shell takes for a letter. Type a space.');
    const culprit = sink.blocked && escapeIn(keepingHooks(text), root.origin.folder, sink);
    if (culprit) throw escapeError({ ...sink, place: root.origin.placeOf(line.path) }, 'the command', culprit);
    const name = field.get('name').given ? field.get('name').text() : several ? `scenario${index + 1}` : 'main';
    field.blame(() => checkName('scenario', name));
    if (names.has(name.toLowerCase())) field.refuse(`Two scenarios are named "${name}". Rename one.`);
    names.add(name.toLowerCase());
    return { name, command: text, context: { ...readContext(root), ...readContext(field) } };
  });
}

function readContext(owner: Field): Context {
  const field = owner.get('context');
  if (field.given) field.keys('an object of names and values');
  return field.given ? (field.json() as Context) : {};
}

function readEnvironment(field: Field): Record<string, string> {
  const names = field.given ? field.keys('an object of variables and their values') : [];
  const textOf = (each: Field): string =>
    typeof each.value === 'object' ? each.expected('a text') : String(each.value);
  return Object.fromEntries(names.map((name) => [name, textOf(field.get(name))]));
}

function readHook(field: Field, role: Role): FileHook {
  const example = `{ at: agent.py#${{ verifier: 'check, artifact: text', sink: 'send, artifact: text', source: 'build' }[role]} }`;
  const isShort = typeof field.value === 'string';
  if (!isShort) field.keys(`an object such as ${example}`, HOOK_KEYS[role]);
  const at = isShort ? field : field.get('at');
  const what =
    'a Python, JavaScript or TypeScript file and a function in it, such as agent.py#send or mail.ts#Mailer.send';
  const [, path = '', name = ''] =
    /^(.+\.(?:py|[cm]?[jt]s|[jt]sx))#([\p{L}\p{N}_$.#]+)$/u.exec(at.text(what)) ?? at.expected(what);
  const file = resolve(field.origin.folder, path);
  at.blame(() => readTextFile(relative('.', file)));

  const [artifact, context, call, returns] = ['artifact', 'context', 'call', 'returns'].map((key) =>
    field.get(key),
  ) as [Field, Field, Field, Field];
  if (call.given && typeof call.value !== 'boolean') call.expected('true or false');
  if (isObject(context.value))
    context.refuse('Here "context" names a parameter. Give values under "context" at the top of the file.');
  const namesContext = Array.isArray(context.value);
  const contexts = namesContext ? context.items('a parameter, or a list of them') : context.given ? [context] : [];
  return {
    role,
    language: path.endsWith('.py') ? 'python' : 'node',
    file: realpathSync(file),
    name: name.replaceAll('#', ''),
    reads: role === 'source' ? [] : [artifact.given ? readParameter(artifact) : [0], ...contexts.map(readParameter)],
    namesContext,
    // A verifier's artifact comes first by convention, but a sink's first argument is often an address.
    takesOne: role === 'sink' && !artifact.given,
    blocked: role === 'sink' && call.value !== true,
    ...(returns.given && { returns: returns.json() }),
    place: field.origin.placeOf(at.path),
  };
}

function readParameter(field: Field): ParameterPath {
  const text = typeof field.value === 'number' || typeof field.value === 'string' ? String(field.value) : '';
  if (!/^[\p{L}\p{N}_$]+(\.[^.]+)*$/u.test(text)) {
    field.expected("a parameter's name, its position from 0, or a path into it such as message.body");
  }
  const [first = '', ...keys] = text.split('.');
  return [/^\d+$/.test(first) ? Number(first) : first, ...keys];
}

/** Python's hooks check their own files as the interpreter starts, since only it is sure to know their syntax. */
async function rewriteForNode(hooks: FileHook[]): Promise<Map<string, string>> {
  const rewritten = new Map<string, string>();
  for (const { file, language, place } of hooks) {
    if (language !== 'node' || rewritten.has(file)) continue;
    const { rewrite } = await import('./node/rewrite.js');
    try {
      const own = hooks.filter((hook) => hook.file === file);
      const source = rewrite(readFileSync(file, 'utf8'), own, (hook, problem) => {
        throw hookError(hook as FileHook, problem);
      });
      rewritten.set(file, source);
    } catch (cause) {
      if (!(cause instanceof SyntaxError)) throw cause;
      throw new MustfailError('input', `${place}: ${relative('.', file)} cannot be parsed: ${messageOf(cause)}.`, {
        cause,
      });
    }
  }
  return rewritten;
}
