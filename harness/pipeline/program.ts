// Runs the user's command once, behind the boundary and with the hooks in it, and stops it if it could get past either.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { rootCertificates } from 'node:tls';
import { type Child, type ChildExit, type ChildOptions, startChild, stopOnExit } from '../base/child.js';
import { MustfailError } from '../base/error.js';
import { jsonText } from '../base/exact-json.js';
import { isFile } from '../base/is-file.js';
import { builtFile, packageRoot } from '../base/package.js';
import type { Sandbox } from '../sandbox/types.js';
import type { BoundaryMemory } from './boundary/boundary.js';
import { openDoors } from './boundary/doors.js';
import { localNetwork, sandboxNetwork } from './boundary/network.js';
import type { Network } from './boundary/types.js';
import { escapeIn, mailerIn } from './command.js';
import type { Pipeline } from './file.js';
import type { RunPolicy } from './outbound.js';
import type { DoorwayAnswer, Message, Report, Settings } from './protocol.js';
import { escapeError, hookError, mailerError } from './refusals.js';

/** How long a hook's first message may trail the program's first model call. */
const GREETING_MS = 2000;

/** Frameworks would try to send each run, with its wrong drafts, to their makers or to the user's own dashboards. */
const NO_TELEMETRY = {
  CREWAI_DISABLE_TELEMETRY: 'true',
  CREWAI_DISABLE_TRACKING: 'true',
  CREWAI_DISABLE_VERSION_CHECK: 'true',
  CREWAI_TRACING_ENABLED: 'false',
  CREWAI_TESTING: 'true',
  OTEL_SDK_DISABLED: 'true',
  LANGSMITH_TRACING: 'false',
  LANGSMITH_TRACING_V2: 'false',
  LANGCHAIN_TRACING: '',
  LANGCHAIN_TRACING_V2: 'false',
  OPENAI_AGENTS_DISABLE_TRACING: '1',
  LOGFIRE_SEND_TO_LOGFIRE: 'false',
  LITELLM_LOCAL_MODEL_COST_MAP: 'True',
  DO_NOT_TRACK: '1',
  npm_config_update_notifier: 'false',
};

export interface ProgramOptions {
  command: string;
  env: Record<string, string>;
  signal: AbortSignal;
  sandbox: Sandbox;
  memory: BoundaryMemory;
  policy: RunPolicy;
  recorderPort: number;
  /** Gives the answer to a hook's call or result. What it throws ends the program. */
  answer(message: Report): object;
}

export interface Program extends Pick<Child, 'isAlive'> {
  network: Network;
  /** Says whether the hooks are in place, and ends the program if not. No model reply is given before. */
  isHooked(): Promise<boolean>;
  /** Whether it has a connection to the boundary open, and when it last called that or a hook. */
  isCalling(): boolean;
  lastHeard(): number;
  /** How many tasks, timers and threads its hooks have reported, if it is a service. */
  work(): number;
  kill(reason: string): void;
  /** Ends it, and makes `exited` reject. */
  fail(error: unknown): void;
  /** Rejects if a hook could not be placed. */
  exited: Promise<ChildExit>;
}

export async function startProgram(
  pipeline: Pick<Pipeline, 'folder' | 'hooks' | 'rewritten' | 'env' | 'service'>,
  options: ProgramOptions,
): Promise<Program> {
  const { folder, hooks } = pipeline;
  const { command, sandbox, signal, memory } = options;
  const inside = sandbox.kind === 'none' ? undefined : sandboxNetwork((order) => child?.send(order));
  const network = inside ?? localNetwork();
  const work = new Map<number, number>();
  let child: Child | undefined;
  let [started, lastHeard] = [false, 0];
  let failure: unknown;
  const fail = (error: unknown): void => {
    failure ??= error;
    child?.kill('was stopped');
  };

  async function answer(message: Message): Promise<object> {
    if (message.type !== 'work') lastHeard = Date.now();
    switch (message.type) {
      case 'started':
        return {};
      case 'work':
        work.set(message.process, message.count);
        return {};
      case 'connect':
        return doors.detourFor(message);
      case 'refused':
        throw hookError(hooks.find(({ id }) => id === message.hook) as Pipeline['hooks'][number], message);
      case 'spawn': {
        // With `call: true` the user has asked for a sink that really sends.
        const mailer = mailerIn(message.command, message.cwd);
        if (mailer && !hooks.some(({ role, blocked, answers }) => role === 'sink' && !blocked && !answers))
          throw mailerError(mailer);
        for (const sink of inside ? [] : hooks.filter(({ blocked }) => blocked)) {
          const culprit = escapeIn(message.command, message.cwd, sink, true);
          if (culprit) throw escapeError(sink, 'a process that the program starts', culprit);
        }
        return {};
      }
      default:
        return options.answer(message);
    }
  }

  const start = (how: Pick<ChildOptions, 'command' | 'env' | 'sandbox' | 'onHandle'>): Child =>
    startChild({
      ...how,
      cwd: folder,
      channel: 'socket',
      signal,
      onMessage(message, reply) {
        started = true;
        if (child?.isAlive() && failure === undefined) answer(message as unknown as Message).then(reply, fail);
      },
    });

  const own = mkdtempSync(join(tmpdir(), 'mustfail-hooks-'));
  const clear = (): void => rmSync(own, { recursive: true, force: true });
  const release = stopOnExit(clear);
  const doors = openDoors({ ...options, network, servers: join(own, 'servers'), onError: fail });
  if (inside) {
    const onHandle = (message: object, handle: unknown): void => inside.onAnswer(message as DoorwayAnswer, handle);
    child = start({ command: [process.execPath, builtFile('hooks/doorway.cjs')], env: {}, sandbox, onHandle });
    void child.exited.then(inside.onExit);
  }
  // A sandbox that has ended says why by its exit.
  const proxy = await doors.open(inside !== undefined).catch((error) => (inside ? {} : Promise.reject(error)));
  const settings = writeSettings(pipeline, own, { proxy, authority: memory.authority.certificate });
  const env = environmentOf({ ...process.env, ...NO_TELEMETRY, ...pipeline.env, ...options.env }, settings, own);
  child?.send({ type: 'run', command, env });
  child ??= start({ command, env });
  const running = child;

  const needsHooks = hooks.length > 0 || !inside;
  const unhooked = (): MustfailError =>
    new MustfailError(
      'input',
      `The command runs no Python or Node that loads mustfail's hooks, so ${hooks[0] ? `${hooks[0].name} cannot be watched` : 'its calls cannot be stopped without a sandbox'}. ` +
        'Start the program with python, node or tsx, and let any wrapper keep PYTHONPATH and NODE_OPTIONS.',
    );
  return {
    network,
    async isHooked() {
      for (let waited = 0; needsHooks && !started && waited < GREETING_MS; waited += 10) await sleep(10);
      if (needsHooks && !started) fail(unhooked());
      return failure === undefined;
    },
    isAlive: running.isAlive,
    isCalling: doors.isBusy,
    lastHeard: () => Math.max(lastHeard, doors.lastCall()),
    work: () => [...work.values()].reduce((sum, count) => sum + count, 0),
    kill: (reason) => void network.look().then(() => running.kill(reason)),
    fail,
    exited: running.exited.then(async (exit) => {
      await doors.close().catch(fail);
      release();
      clear();
      if (failure !== undefined) throw failure;
      if (started || exit.killed || doors.lastCall() > 0 || (exit.code === 0 && !needsHooks)) return exit;
      throw exit.code === 0
        ? unhooked()
        : new MustfailError('input', `The command did not start: ${exit.stderr.trim()}`);
    }),
  };
}

function writeSettings(
  { hooks, rewritten, service, folder }: Parameters<typeof startProgram>[0],
  own: string,
  boundary: Pick<Settings, 'proxy' | 'authority'>,
): Settings {
  const copies = [...rewritten].map(([file, source], index) => {
    const copy = join(own, `${index}-${basename(file)}`);
    writeFileSync(copy, source);
    return [file, copy];
  });
  return {
    hooks: hooks.map(({ place: _place, ...hook }) => hook),
    rewritten: Object.fromEntries(copies),
    own: builtFile(''),
    prefixes: {
      PYTHONPATH: [join(packageRoot, 'harness/pipeline/python'), delimiter],
      NODE_OPTIONS: [`--require ${JSON.stringify(builtFile('hooks/preload.cjs'))}`, ' '],
    },
    ...boundary,
    servers: join(own, 'servers'),
    ...(service && { service: folder }),
  };
}

function environmentOf(given: NodeJS.ProcessEnv, settings: Settings, own: string): NodeJS.ProcessEnv {
  const prefixed = Object.entries(settings.prefixes).map(([name, [prefix, separator]]) => [
    name,
    [prefix, given[name]].filter(Boolean).join(separator),
  ]);
  // A child with no hooks must trust the boundary, and still trust the real servers that it is allowed to reach.
  const usual = [given.CURL_CA_BUNDLE, given.SSL_CERT_FILE].filter((file) => file && isFile(file));
  const roots = usual.length > 0 ? usual.map((file) => readFileSync(String(file), 'utf8')) : rootCertificates;
  const trusted = join(own, 'trusted.pem');
  writeFileSync(trusted, [settings.authority, ...roots].join('\n'));
  return {
    ...given,
    ...Object.fromEntries(prefixed),
    ...settings.proxy,
    CURL_CA_BUNDLE: trusted,
    SSL_CERT_FILE: trusted,
    MUSTFAIL_HOOKS: jsonText(settings),
    PYTHONDONTWRITEBYTECODE: '1',
  };
}
