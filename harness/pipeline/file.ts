// Reads a pipeline file. docs/pipeline.md describes it, and schemas/pipeline.json is its schema.
import { readFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { MustfailError, messageOf } from '../base/error.js';
import { isObject } from '../base/json.js';
import { checkName } from '../grid/definitions.js';
import { readDefinition } from '../spec/definition/document.js';
import type { Field } from '../spec/definition/field.js';
import { MAX_SPEC_BYTES } from '../spec/limits.js';
import { loadSpec } from '../spec/load.js';
import type { Context, Spec } from '../spec/types.js';
import { type FileHook, readHook, readSinks, type Sink } from './hooks.js';
import { readModel, type ScriptedReply } from './model-script.js';
import { type Rule, readRule } from './outbound.js';
import { hookError } from './refusals.js';
import { REQUEST_KEYS, readRequest, readService, type Service, type ServiceRequest } from './service.js';

export interface Scenario {
  name: string;
  /** For a service, the one that starts it. */
  command: string;
  /** It outranks what the program gives its verifier. */
  context: Context;
  request?: ServiceRequest;
  /** What answers when no endpoint is named. */
  script?: ScriptedReply[];
}

export interface Pipeline {
  /** From the working folder. */
  file: string;
  /** The file's own, in which the commands run. */
  folder: string;
  spec: Spec;
  specFile: string;
  scenarios: Scenario[];
  service?: Service;
  env: Record<string, string>;
  verifier?: FileHook;
  source?: FileHook;
  sinks: Sink[];
  /** Those of the verifier, the sinks and the source. */
  hooks: FileHook[];
  outbound: Rule[];
  /** Whether to use a sandbox, where one starts. */
  sandbox: boolean;
  /** For each hooked file of Node, its source with the hooks in it. */
  rewritten: Map<string, string>;
  /** The user's own cells. */
  cells: Field[];
  sources: string[];
  /** The folder of a recording that answers when no endpoint is named. */
  recording: string | undefined;
}

const KEYS = [
  ...['command', 'scenarios', 'service', 'spec', 'verifier', 'sink', 'source', 'outbound', 'context', 'env'],
  ...['model', 'recording', 'cells', 'sources', 'sandbox', '$schema'],
];

export function readPipelineFile(file: string): Field {
  return readDefinition(file, 'A pipeline file', MAX_SPEC_BYTES);
}

/** Whether the file has a recording or a script, which answers unless the command line names an endpoint. */
export function answersItself(root: Field): boolean {
  const owners = [
    root,
    ...['scenarios', 'command'].flatMap((key) =>
      Array.isArray(root.get(key).value) ? root.get(key).items('a list') : [],
    ),
  ];
  return root.get('recording').given || owners.some((owner) => owner.get('model').given);
}

export async function loadPipeline(file: string): Promise<Pipeline> {
  const root = readPipelineFile(file);
  if (!isObject(root.value)) root.refuse('A pipeline file must be an object with "command", "spec" and "sink".');
  root.keys('an object', KEYS);
  const { folder } = root.origin;
  const pathOf = (field: Field, what: string): string => relative('.', resolve(folder, field.text(what)));
  const listOf = (field: Field, what: string): Field[] => (field.given ? field.items(what) : []);

  const [verifier, source] = (['verifier', 'source'] as const).map((role) =>
    root.get(role).given ? readHook(root.get(role), role) : undefined,
  );
  const sinks = readSinks(root.get('sink'));
  const hooks = [verifier, ...sinks.map((sink) => ('hook' in sink ? sink.hook : undefined)), source].filter(
    (hook) => hook !== undefined,
  );
  const twin = hooks.find((one, at) =>
    hooks.slice(0, at).some(({ file, name }) => file === one.file && name === one.name),
  );
  if (twin)
    root.get(twin.role).refuse(`${twin.name} has two hooks. Name a function that does only the ${twin.role}'s work.`);
  const service = root.get('service').given ? readService(root.get('service')) : undefined;
  if (!service && sinks.some(({ kind }) => kind === 'response'))
    root.get('sink').refuse('Only a service has a response. Add "service", or name another sink.');
  const [sandbox, recording] = [root.get('sandbox'), root.get('recording')];
  if (sandbox.given && typeof sandbox.value !== 'boolean') sandbox.expected('true or false');
  const scenarios = readScenarios(root, service);
  if (recording.given && scenarios.some(({ script }) => script))
    recording.refuse('Give "model" or "recording", and not both.');
  const specFile = pathOf(root.get('spec'), 'the path of a spec, such as spec.yaml');
  return {
    file: relative('.', file).replaceAll('\\', '/'),
    folder,
    scenarios,
    service,
    env: readTexts(root.get('env')),
    verifier,
    source,
    sinks,
    hooks,
    outbound: listOf(root.get('outbound'), 'a list of calls to allow or to stub').map(readRule),
    sandbox: sandbox.value !== false,
    cells: listOf(root.get('cells'), 'a list of cells'),
    sources: listOf(root.get('sources'), 'a list of globs').map((glob) => glob.text('a glob, such as prompts/*.txt')),
    recording: recording.given ? pathOf(recording, 'the folder of a recording') : undefined,
    specFile,
    spec: await loadSpec(specFile),
    rewritten: await rewriteForNode(hooks),
  };
}

function readScenarios(root: Field, service: Service | undefined): Scenario[] {
  const [command, scenarios] = [root.get('command'), root.get('scenarios')];
  if (command.given && scenarios.given) scenarios.refuse('Give "command" or "scenarios", and not both.');
  if (command.given && service) command.refuse('A service is started by "start". List its requests under "scenarios".');
  const several = scenarios.given || Array.isArray(command.value) || service !== undefined;
  const what = service ? 'a list of requests, such as [{ post: /tickets, json: { id: 1 } }]' : 'a list of commands';
  const fields = several ? (command.given ? command : scenarios).items(what) : [command];
  const names = new Set<string>();
  return fields.map((field, index) => {
    const isFull = several && isObject(field.value);
    if (isFull) field.keys('a scenario', ['name', 'context', 'model', ...(service ? REQUEST_KEYS : ['command'])]);
    const line = service ? root.get('service').get('start') : isFull ? field.get('command') : field;
    const text = line.text('a command line, such as python agent.py');
    if (/^\S*\u00a0/.test(text))
      line.refuse('The command has a no-break space, which the shell takes for a letter. Type a space.');
    const name = field.get('name').given ? field.get('name').text() : several ? `scenario${index + 1}` : 'main';
    field.blame(() => checkName('scenario', name));
    if (names.has(name.toLowerCase())) field.refuse(`Two scenarios are named "${name}". Rename one.`);
    names.add(name.toLowerCase());
    const model = [field.get('model'), root.get('model')].find(({ given }) => given);
    return {
      name,
      command: text,
      context: { ...readContext(root), ...readContext(field) },
      ...(service && { request: readRequest(field, readTexts) }),
      ...(model && { script: readModel(model) }),
    };
  });
}

function readContext(owner: Field): Context {
  const field = owner.get('context');
  if (field.given) field.keys('an object of names and values');
  return field.given ? (field.json() as Context) : {};
}

function readTexts(field: Field): Record<string, string> {
  const names = field.given ? field.keys('an object of names and their values') : [];
  const textOf = (each: Field): string =>
    typeof each.value === 'object' ? each.expected('a text') : String(each.value);
  return Object.fromEntries(names.map((name) => [name, textOf(field.get(name))]));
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
