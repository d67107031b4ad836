// Reads a task in the layout of Harbor 0.26.

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { parse as parseYaml } from 'yaml';
import { messageOf } from '../../base/error.js';
import { isFile, isFolder } from '../../base/is-file.js';
import { isObject, type Json, type JsonObject } from '../../base/json.js';
import { readTextFile } from '../../base/text-file.js';
import { withoutFolders } from '../../base/without-folders.js';
import { CannotRun } from './rig.js';

const DEFAULT_SECONDS = 600;

export interface Environment {
  /** The folder of its Dockerfile. */
  context: string;
  /** A prebuilt image, which is used in place of the Dockerfile. */
  image?: string;
  /** Whether the folder's files are copied into the working folder, as they are for an image with no Dockerfile. */
  uploads: boolean;
  workdir?: string;
  env: Record<string, string>;
  memoryMb?: number;
  storageMb?: number;
  /** The task itself forbids the network. */
  offline: boolean;
  buildMs: number;
  healthcheck?: string;
}

/** A script of the task's, with the folders that are copied in for it, one over the other. */
export interface Script {
  folders: string[];
  env: Record<string, string>;
  user?: string;
  timeoutMs: number;
}

export interface Step {
  name: string | null;
  instruction: string;
  environment: Environment;
  /** A folder that is copied into the working folder first. Its `setup.sh` is run. */
  setup?: string;
  solve: Script;
  tests: Script;
  /** Commands that run after the agent, to turn its state into files. */
  collect: string[];
  /** Set if the tests run in an environment of their own, which only the artifacts reach. */
  separate?: { environment: Environment; artifacts: { path: string; exclude: string[] }[] };
}

export function readSteps(folder: string): Step[] {
  try {
    const config = parseToml(readTextFile(join(folder, 'task.toml'))) as JsonObject;
    const steps = list(config.steps).map(table);
    return (steps.length > 0 ? steps : [undefined]).map((step) => stepOf(folder, config, step));
  } catch (error) {
    if (error instanceof CannotRun) throw error;
    const [said = ''] = withoutFolders(messageOf(error), [folder]).split('\n');
    const line = isObject(error) && typeof error.line === 'number' ? ` (task.toml, line ${error.line})` : '';
    throw new CannotRun(`Its files cannot be read: ${said.replace(/\.$/, '')}${line}.`);
  }
}

function stepOf(folder: string, config: JsonObject, step: JsonObject | undefined): Step {
  const name = step ? String(step.name) : null;
  demand(
    name === null || (/^[^/\\]+$/.test(name) && !/^\.\.?$/.test(name) && isFolder(join(folder, 'steps', name))),
    `It has no folder steps/${name}.`,
  );
  const own = name === null ? folder : join(folder, 'steps', name);
  const [agent, verifier] = ['agent', 'verifier'].map((key) => ({ ...table(config[key]), ...table(step?.[key]) })) as [
    JsonObject,
    JsonObject,
  ];
  const environment = environmentOf(join(folder, 'environment'), table(config.environment));
  const solution = [own, folder].map((each) => join(each, 'solution')).find(isFolder);
  demand(solution && isFile(join(solution, 'solve.sh')), 'It has no solution/solve.sh, so no right answer is known.');

  const verifiers = [step?.verifier, config.verifier].map(table);
  const mode =
    verifiers.map((each) => each.environment_mode ?? (each.environment && 'separate')).find(Boolean) ?? 'shared';
  demand(
    mode === 'shared' || mode === 'separate',
    `Its environment_mode is "${mode}", and must be "shared" or "separate".`,
  );
  const tests = [...new Set([folder, own])].map((each) => join(each, 'tests')).filter(isFolder);
  const terms = table(verifier.environment ?? config.environment);
  const [bundled] = (mode === 'separate' ? [own, folder] : []).flatMap((each, at) => {
    const { docker_image = null } = table(verifiers[step ? at : 1]?.environment);
    const context = join(each, 'tests');
    const isDefined = docker_image !== null || isFile(join(context, 'Dockerfile'));
    return isDefined ? [{ ...environmentOf(context, { ...terms, docker_image }), uploads: false }] : [];
  });
  demand(bundled || tests.some((each) => isFile(join(each, 'test.sh'))), 'It has no tests/test.sh.');

  const artifacts = ['/logs/artifacts', ...list(config.artifacts), ...list(step?.artifacts)].map((entry) => ({
    path: String(isObject(entry) ? entry.source : entry).replace(/(?<=.)\/+$/, ''),
    exclude: list(table(entry).exclude).map(String),
  }));
  const inherited = { ...terms, docker_image: environment.image ?? null };
  return {
    name,
    instruction: readTextFile(join(own, 'instruction.md')),
    environment,
    setup: name !== null && isFolder(join(own, 'workdir')) ? join(own, 'workdir') : undefined,
    solve: scriptOf([solution], agent, { DEBIAN_FRONTEND: 'noninteractive', ...table(table(config.solution).env) }),
    tests: scriptOf(bundled ? [] : tests, verifier, { ...table(verifiers[1]?.env), ...table(verifiers[0]?.env) }),
    collect: verifiers.toReversed().flatMap(({ collect }) => list(collect).map((each) => String(table(each).command))),
    separate:
      mode === 'separate'
        ? { environment: bundled ?? environmentOf(environment.context, inherited), artifacts }
        : undefined,
  };
}

function environmentOf(context: string, config: JsonObject): Environment {
  demand(config.os !== 'windows', 'It is for Windows.');
  demand(!config.gpus && !config.tpu, 'It needs an accelerator.');
  const compose = join(context, 'docker-compose.yaml');
  const services = Object.keys(table(existsSync(compose) ? table(parseYaml(readTextFile(compose))).services : null));
  const others = services.filter((name) => name !== 'main');
  demand(others.length === 0, `It needs further services (${others.join(', ')}), which mustfail does not start.`);
  const image = typeof config.docker_image === 'string' ? config.docker_image : undefined;
  const hasDockerfile = isFile(join(context, 'Dockerfile'));
  demand(image !== undefined || hasDockerfile, 'It has neither an environment/Dockerfile nor a docker_image.');
  const { command } = table(config.healthcheck);
  return {
    context,
    image,
    uploads: !hasDockerfile && isFolder(context) && readdirSync(context).length > 0,
    workdir: typeof config.workdir === 'string' ? config.workdir : undefined,
    env: variablesOf(table(config.env)),
    memoryMb: positive(config.memory_mb),
    storageMb: positive(config.storage_mb),
    offline: config.network_mode === 'no-network' || config.allow_internet === false,
    buildMs: 1000 * (positive(config.build_timeout_sec) ?? DEFAULT_SECONDS),
    healthcheck: typeof command === 'string' ? command : undefined,
  };
}

function scriptOf(folders: string[], config: JsonObject, env: JsonObject): Script {
  const user = config.user === undefined ? undefined : String(config.user);
  return { folders, env: variablesOf(env), user, timeoutMs: 1000 * (positive(config.timeout_sec) ?? DEFAULT_SECONDS) };
}

/** Harbor fills `${NAME}` from the user's own variables. Those may be keys, so a task gets only its defaults. */
function variablesOf(env: JsonObject): Record<string, string> {
  const entries = Object.entries(env).map(([name, value]) => {
    const [, wanted, fallback] = /^\$\{([^}:]+)(?::-(.*))?\}$/.exec(String(value)) ?? [];
    demand(
      wanted === undefined || fallback !== undefined,
      `It needs the variable ${wanted}, and a task is given none of yours.`,
    );
    return [name, fallback ?? String(value)];
  });
  return Object.fromEntries(entries);
}

function demand(holds: unknown, why: string): asserts holds {
  if (!holds) throw new CannotRun(why);
}

const table = (value: Json | undefined): JsonObject => (isObject(value) ? value : {});
const list = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
/** Harbor also takes a number that is written as a text. */
const positive = (value: Json | undefined): number | undefined => (Number(value) > 0 ? Number(value) : undefined);
