// Where a task's environment runs: in its own image, or in bubblewrap with this machine's Python standing in for that.

import { readdirSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { messageOf } from '../../base/error.js';
import { isFolder } from '../../base/is-file.js';
import { excerpt, listed } from '../../base/printable.js';
import { shellWord } from '../../base/shell.js';
import { withoutFolders } from '../../base/without-folders.js';
import { obtainImage } from '../../sandbox/image.js';
import { DEFAULT_LIMITS, findKind, type SandboxRequest } from '../../sandbox/sandbox.js';
import { openShell, type Shell } from '../../sandbox/shell.js';
import { type Interpreter, PATH, pythonView } from '../../sandbox/view.js';
import { choosePython } from '../../verifiers/python/interpreter.js';
import { ignoredIn, readRecipe } from './dockerfile.js';
import { digestFolder } from './find-tasks.js';
import type { Environment, Script } from './harbor.js';
import { CannotRun, type Where } from './rig.js';

/** Our own files in the sandbox. */
export const OWN = '/.mustfail';
/** Bubblewrap's disk is memory, so a task does not get all that it asks for. */
const MAX_STAND_IN_DISK_MB = 2048;
const HEALTHY_WITHIN_SECONDS = 60;

export interface Site {
  sandbox: 'container' | 'bwrap';
  doubts: string[];
  /** Where its Dockerfile puts files. */
  targets: string[];
  /** Its Dockerfile changes users. */
  hasUsers: boolean;
  /** Starts a new sandbox in the state in which the environment begins. */
  open(): Promise<Place>;
}

export interface Place {
  shell: Shell;
  workdir: string;
  /** Lines of shell that run a command as the task would have it run. */
  as(script: Pick<Script, 'env' | 'user'>, command: string): string;
}

/** `scripts` is the text of the task's code, which tells what packages it uses. */
export async function siteOf(environment: Environment, where: Where, scripts: string): Promise<Site> {
  const kinds = where.sandbox === undefined ? (['container', 'bwrap'] as const) : [where.sandbox];
  const reasons: string[] = [];
  for (const name of kinds) {
    if (name !== 'container' && name !== 'bwrap')
      throw new CannotRun('A task needs a sandbox, for its /app and /tests.');
    const kind = await findKind(name);
    const site =
      typeof kind === 'string'
        ? kind
        : await (kind.engine ? inImage(kind.engine, environment, where) : standIn(environment, where, scripts));
    if (typeof site !== 'string') return site;
    reasons.push(site);
  }
  throw new CannotRun(reasons.join(' '));
}

const PULL_FAILED = /pull access|resolve source metadata|initializing source|short-name|dial tcp|manifest unknown/i;
/** Hundreds of tasks may start from one image, so a pull that failed is not tried again for each. */
const outOfReach = new Map<string, string>();

async function inImage(engine: string, environment: Environment, where: Where): Promise<Site | string> {
  const { context, buildMs, storageMb = 4 * DEFAULT_LIMITS.diskMb } = environment;
  const source =
    environment.image === undefined ? { context, digest: digestFolder(context) } : { name: environment.image };
  const { from, targets, hasUsers } = readRecipe(context);
  const limits = { timeoutMs: buildMs, signal: where.signal };
  const image = ('context' in source && outOfReach.get(from)) || (await obtainImage(engine, source, limits));
  if (typeof image === 'string') {
    if (PULL_FAILED.test(image) && !/\bRUN\b|process "/.test(image)) outOfReach.set(from, image);
    const said = excerpt(withoutFolders(image, [context]), 300);
    return `Its image could not be ${'name' in source ? 'pulled' : 'built'}: ${said}.`;
  }
  return {
    sandbox: 'container',
    doubts: [],
    targets,
    hasUsers,
    open: () =>
      openPlace(environment, where, { kind: 'container', image: image.name }, storageMb, {
        build: () => '',
        prelude: `cd ${shellWord(image.workdir)}`,
        switchUser: (user = image.user, command) => asUser(user.replace(/:.*/, ''), command),
      }),
  };
}

function asUser(user: string, command: string): string {
  if (['', 'root', '0'].includes(user)) return command;
  const name = /^\d+$/.test(user) ? `"$(awk -F: '$3 == ${user} { print $1; exit }' /etc/passwd)"` : shellWord(user);
  // Some systems give a user another PATH.
  return `KEPT_PATH=$PATH su -s /bin/sh ${name} -c ${shellWord(`PATH=$KEPT_PATH; ${command}`)}`;
}

async function standIn(environment: Environment, where: Where, scripts: string): Promise<Site | string> {
  const { context, storageMb = DEFAULT_LIMITS.diskMb } = environment;
  const recipe = readRecipe(context);
  if (recipe.from === '') return 'It has only a prebuilt image, which needs a container engine.';
  if (recipe.beyond) return `It needs a container engine, for this in its Dockerfile: ${recipe.beyond}`;
  const python = await pythonOf(where).catch(messageOf);
  if (typeof python === 'string') return python;

  const lacking = recipe.packages.map(({ name }) => name).filter((name) => !python.packages.has(plainName(name)));
  const others = recipe.packages.flatMap(({ name, version }) => {
    const own = python.packages.get(plainName(name));
    return own && version && !`${own}.`.startsWith(`${version}.`) ? `${name} ${own} for ${version}` : [];
  });
  const unpinned = `This machine's Python has other versions than its Dockerfile pins: ${listed(others, 6)}.`;
  const mend = `This machine's Python lacks ${listed(lacking, 6)}, which its Dockerfile installs. Install that, or name another Python with --python.`;
  // Tests may do without a package in silence, and would then be accused of checking less than they do.
  if (lacking.some((name) => new RegExp(`\\b${plainName(name).replace(/^py(?=yaml)/, '')}\\b`, 'i').test(scripts)))
    return mend;
  // The rest of /usr is this machine's and is read-only, but many images work in /usr/src/app.
  const request: SandboxRequest = { kind: 'bwrap', read: python.read, scratch: ['/usr/src'].filter(isFolder) };
  return {
    sandbox: 'bwrap',
    doubts: [...(lacking.length > 0 ? [mend] : []), ...(others.length > 0 ? [unpinned] : [])],
    targets: recipe.targets,
    hasUsers: recipe.hasUsers,
    open: () =>
      openPlace(environment, where, request, Math.min(storageMb, MAX_STAND_IN_DISK_MB), {
        build: (shell) =>
          [
            onPath(python, OWN),
            `context=${shellWord(shell.offerFolder(context, ignoredIn(context)))}`,
            ...recipe.build,
          ].join('\n'),
        prelude: [pathWith(python, OWN), 'export HOME=/root', ...recipe.prelude].join('\n'),
        switchUser: (_, command) => command,
      }),
  };
}

interface Manner {
  /** Lines of shell that make the environment's files. They exit early if they fail. */
  build(shell: Shell): string;
  prelude: string;
  switchUser(user: string | undefined, command: string): string;
}

async function openPlace(
  environment: Environment,
  where: Where,
  request: SandboxRequest,
  diskMb: number,
  manner: Manner,
): Promise<Place> {
  const { context, workdir, memoryMb = 2 * DEFAULT_LIMITS.memoryMb, healthcheck } = environment;
  const network = where.network && !environment.offline;
  const limits = { memoryMb: Math.ceil(memoryMb), diskMb: Math.ceil(diskMb) };
  // Without the network, an installer would try again and again before it failed.
  const env = network ? {} : { PIP_NO_INDEX: '1', UV_OFFLINE: '1' };
  const shell = await openShell({ ...request, network, limits }, { env, signal: where.signal });
  const prelude = [
    manner.prelude,
    exported(environment.env),
    workdir ? `mkdir -p ${shellWord(workdir)}; cd ${shellWord(workdir)}` : '',
  ].join('\n');
  const as: Place['as'] = (script, command) => {
    const inBash = `if command -v bash >/dev/null; then exec bash -c ${shellWord(command)}; else ${command}\nfi`;
    return `(${prelude}\n${exported(script.env)}\n${manner.switchUser(script.user, inBash)})`;
  };
  const healthy = `for try in $(seq ${HEALTHY_WITHIN_SECONDS}) none; do
    [ $try != none ] || { echo its healthcheck failed; exit; }
    ${as({ env: {} }, healthcheck ?? '')} >/dev/null 2>&1 && break; sleep 1
  done`;
  try {
    const printed = await shell.run(
      [
        `mkdir -p ${OWN} /logs/agent /logs/verifier /logs/artifacts && chmod 777 /logs/*`,
        manner.build(shell),
        prelude,
        environment.uploads ? `cp -R ${shellWord(shell.offerFolder(context))}/. .` : '',
        healthcheck ? healthy : '',
        'echo; echo "ready in $PWD"',
      ].join('\n'),
      environment.buildMs,
    );
    const ready = /\nready in (.*)\n$/.exec(printed)?.[1];
    if (ready !== undefined) return { shell, workdir: ready, as };
    const said = printed
      .trim()
      .split('\n')
      .slice(-2)
      .join('; ')
      .replace(/(?<!\S)\S*\/mustfail-\w+\/\d+\/\d+\//g, '');
    throw new CannotRun(`Its ${basename(context)} folder could not be set up: ${excerpt(said, 300)}.`);
  } catch (error) {
    await shell.close();
    throw error;
  }
}

function exported(env: Record<string, string>): string {
  return Object.entries(env)
    .map(([name, value]) => `export ${shellWord(`${name}=${value}`)}`)
    .join('\n');
}

export interface Python extends Interpreter {
  /** The version of each, where its folder's name has one. */
  packages: Map<string, string | undefined>;
}

const pythons = new Map<string, Promise<Python>>();

export function pythonOf({ python }: Pick<Where, 'python'>): Promise<Python> {
  const chosen = choosePython(python);
  const withPackages = (view: Interpreter): Python => {
    const names = view.read.filter(isFolder).flatMap((folder) => readdirSync(folder));
    const found = names
      .map((name) => /^(.+?)(?:-(\d[^-]*).*)?\.(?:dist|egg)-info$/.exec(name))
      .filter((one) => one !== null);
    return { ...view, packages: new Map(found.map(([, name = '', version]) => [plainName(name), version])) };
  };
  const known = pythons.get(chosen) ?? pythonView(chosen).then(withPackages);
  pythons.set(chosen, known);
  return known;
}

function plainName(name: string): string {
  return name.toLowerCase().replace(/[-.]/g, '_');
}

/** Lines of shell after which `python` and `python3` both mean this interpreter. They keep their files in `own`. */
export function onPath(python: Interpreter, own: string): string {
  const start = `#!/bin/sh\nexec ${shellWord(python.program)} "$@"`;
  const files = ['python', 'python3'].map((name) => shellWord(`${own}/bin/${name}`));
  // A link would not do, because Python finds its virtual environment by the path that started it.
  const write = files.map((file) => `printf '%s\\n' ${shellWord(start)} >${file}`);
  return [`mkdir -p ${shellWord(`${own}/bin`)}`, ...write, `chmod +x ${files.join(' ')}`, pathWith(python, own)].join(
    '\n',
  );
}

export function pathWith({ program }: Interpreter, own: string, others: string = PATH): string {
  return `export PATH=${shellWord([`${own}/bin`, dirname(program), others].join(':'))}`;
}
