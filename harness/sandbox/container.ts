import { randomUUID } from 'node:crypto';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { type Enclosed, type Program, runAtLast } from '../base/child.js';
import { probe } from './probe.js';
import type { Kind, Limits, Terms } from './types.js';
import { mountsOf, systemView, variablesOf, wordsOf } from './view.js';
import { BROKE } from './watch.js';

const ENGINES = ['docker', 'podman'];
/** With no image, this machine's programs are mounted into an empty one, so that nothing is downloaded. */
const EMPTY_IMAGE = 'localhost/mustfail-empty:1';
const EMPTY_TAR = '\0'.repeat(1024);
const MEASURE_DISK_EVERY_MS = 2000;

interface Engine {
  name: string;
  podman: boolean;
  /** Its containers' root is then the user who runs us. */
  rootless: boolean;
}

export async function findEngine(terms: Terms): Promise<Kind | string> {
  if (process.platform === 'win32') return 'On Windows, containers are used from WSL.';
  const reasons: string[] = [];
  for (const name of ENGINES) {
    const info = await probe({ command: [name, 'info', '--format', '{{json .}}'] });
    const rootless = /"rootless":\s*true|name=rootless/.test(info.stdout);
    const engine = { name, rootless, podman: info.stdout.includes('"buildahVersion"') };
    const kind: Kind = { engine: name, enclose: (program, given) => enclose(engine, program, given) };
    const failure = info.failure ?? (process.platform === 'linux' ? await tryEmpty(name, kind, terms) : undefined);
    if (failure === undefined) return kind;
    reasons.push(failure.includes('(ENOENT)') ? `${name} is not installed` : `${name} does not start (${failure})`);
  }
  return `There is no container engine: ${reasons.join(', and ')}.`;
}

async function tryEmpty(engine: string, kind: Kind, terms: Terms): Promise<string | undefined> {
  if ((await probe({ command: [engine, 'image', 'inspect', EMPTY_IMAGE] })).failure) {
    const { failure } = await probe({ command: [engine, 'import', '-', EMPTY_IMAGE], input: EMPTY_TAR });
    if (failure) return failure;
  }
  return (await probe({ command: 'true', sandbox: { enclose: (program) => kind.enclose(program, terms) } })).failure;
}

function enclose(engine: Engine, program: Program, terms: Terms): Enclosed {
  const { limits, network, image } = terms;
  const name = `mustfail-${randomUUID()}`;
  const own = image === undefined;
  const variables = Object.entries((own ? variablesOf(program) : program.env) ?? {});
  const scratch = `rw,exec,mode=1777,size=${limits.diskMb}m`;
  const cwd = program.cwd ?? (own ? '/tmp' : undefined);
  const command = [
    [engine.name, 'run', '--rm', '--interactive', '--name', name, '--pull', 'never', '--log-driver', 'none'],
    ['--security-opt', 'no-new-privileges', '--security-opt', 'label=disable'],
    network ? [] : ['--network', 'none'],
    engine.podman && !network ? ['--http-proxy=false'] : [],
    ['--memory', `${limits.memoryMb}m`, '--memory-swap', `${limits.memoryMb}m`, '--pids-limit', `${limits.processes}`],
    ['--ulimit', `fsize=${limits.diskMb * 1024 * 1024}`, '--ulimit', 'core=0'],
    // Left to itself, an engine may ask for more of these than some machines allow.
    engine.rootless ? [] : ['--ulimit', 'nofile=16384', '--ulimit', 'nproc=16384'],
    own ? ['--read-only', '--cap-drop', 'ALL', '--cap-add', 'DAC_OVERRIDE'] : ['--user', '0'],
    own ? ['/tmp', ...(terms.scratch ?? [])].flatMap((folder) => ['--tmpfs', `${folder}:${scratch}`]) : [],
    own && engine.podman ? ['--read-only-tmpfs=false'] : [],
    own && !engine.rootless ? ['--user', `${process.getuid?.()}:${process.getgid?.()}`] : [],
    mountsOf(terms, program, own ? systemView() : []).flatMap(({ path, writable }) => [
      '--mount',
      ['type=bind', csvField(`source=${path}`), csvField(`target=${path}`), ...(writable ? [] : ['readonly'])].join(),
    ]),
    // A value that is ours too, such as a key, is named only, and so stays out of the list of processes.
    variables.flatMap(([key, value]) =>
      value === undefined ? [] : ['--env', process.env[key] === value ? key : `${key}=${value}`],
    ),
    cwd === undefined ? [] : ['--workdir', resolve(cwd)],
    // The shell stays as the first process, which must collect orphans and which no signal ends.
    [image ?? EMPTY_IMAGE, '/bin/sh', '-c', '"$@"; exit $?', 'sh', ...wordsOf(program)],
  ].flat();

  // Ending the engine's client leaves its container running. If we are killed as it is made, it may appear a moment later.
  const remove = `${engine.name} rm --force --volumes ${engine.podman ? '--time 0 ' : ''}${name}`;
  const removed = runAtLast(`${engine.name} kill ${name}; ${remove}; [ -n "$asked" ] || { sleep 3; ${remove}; }`);
  const attend: Enclosed['attend'] = (_, kill) => {
    const stop = own ? undefined : watchDisk(engine.name, name, limits, kill);
    return () => {
      stop?.();
      return removed();
    };
  };
  // When a container runs out of memory, Podman leaves a file named `oom` in the folder that it was started in.
  return { command, cwd: tmpdir(), env: process.env, attend };
}

/** The engines read `--mount` as a line of CSV, and a path may hold a comma. */
function csvField(text: string): string {
  return `"${text.replaceAll('"', '""')}"`;
}

/** An image's files must be writable, and few file systems let an engine limit them. So their growth is measured. */
function watchDisk(engine: string, name: string, limits: Limits, kill: (reason: string) => void): () => void {
  const stopped = new AbortController();
  const command = [engine, 'container', 'inspect', '--size', '--format', '{{.SizeRw}}', name];
  const timer = setTimeout(async () => {
    const { stdout } = await probe({ command, signal: stopped.signal });
    if (Number(stdout) >= limits.diskMb * 1024 * 1024) kill(BROKE.disk(limits));
    else if (!stopped.signal.aborted) timer.refresh();
  }, MEASURE_DISK_EVERY_MS).unref();
  return () => {
    clearTimeout(timer);
    stopped.abort();
  };
}
