// Runs the user's command once with the hooks in it, and stops it as soon as the sink could run unhooked.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { type ChildExit, startChild, stopOnExit } from '../base/child.js';
import { MustfailError } from '../base/error.js';
import { jsonText } from '../base/exact-json.js';
import { builtFile, packageRoot } from '../base/package.js';
import { escapeIn } from './command.js';
import type { Pipeline } from './file.js';
import type { Message, Settings } from './protocol.js';
import { escapeError, hookError } from './refusals.js';

/** How long a hook's first message may trail the program's first model call. */
const GREETING_MS = 2000;

/** Frameworks that would send each run, with its wrong drafts, to their makers or to the user's own dashboards. */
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
};

export interface ProgramOptions {
  command: string;
  env: Record<string, string>;
  signal: AbortSignal;
  /** Gives the answer to a hook's call or result. What it throws ends the program. */
  answer(message: Extract<Message, { type: 'call' | 'result' }>): object;
}

export interface Program {
  /** Says whether the sink's hook is in place, and ends the program if not. No model reply is given before. */
  isHooked(): Promise<boolean>;
  kill(reason: string): void;
  /** Rejects if a hook could not be placed. */
  exited: Promise<ChildExit>;
}

export function startProgram(pipeline: Pipeline, options: ProgramOptions): Program {
  const { folder, hooks } = pipeline;
  const { sink } = hooks;
  const { settings, remove } = writeSettings(pipeline);
  const env: NodeJS.ProcessEnv = { ...process.env, ...NO_TELEMETRY, ...pipeline.env, ...options.env };
  for (const [name, [prefix, separator]] of Object.entries(settings.prefixes)) {
    env[name] = [prefix, env[name]].filter(Boolean).join(separator);
  }
  let started = false;
  let failure: unknown;
  const fail = (error: unknown): void => {
    failure ??= error;
    child.kill('was stopped');
  };

  function answer(message: Message): object {
    if (message.type === 'call' || message.type === 'result') return options.answer(message);
    if (message.type === 'refused') throw hookError(hooks[message.role] ?? sink, message);
    const culprit = message.type === 'spawn' && sink.blocked && escapeIn(message.command, message.cwd, sink, true);
    if (culprit) throw escapeError(sink, 'a process that the program starts', culprit);
    return {};
  }

  const child = startChild({
    command: options.command,
    cwd: folder,
    env: { ...env, MUSTFAIL_HOOKS: jsonText(settings), PYTHONDONTWRITEBYTECODE: '1' },
    channel: 'socket',
    signal: options.signal,
    onMessage(message, reply) {
      started = true;
      try {
        if (child.isAlive() && failure === undefined) reply(answer(message as unknown as Message));
      } catch (error) {
        fail(error);
      }
    },
  });

  const unhooked = (): MustfailError =>
    new MustfailError(
      'input',
      `The command runs no Python or Node that loads mustfail's hooks, so the sink ${sink.name} cannot be stopped. ` +
        'Start the program with python, node or tsx, and let any wrapper keep PYTHONPATH and NODE_OPTIONS.',
    );
  return {
    async isHooked() {
      for (let waited = 0; !started && waited < GREETING_MS; waited += 10) await sleep(10);
      if (!started) fail(unhooked());
      return failure === undefined;
    },
    kill: child.kill,
    exited: child.exited.finally(remove).then((exit) => {
      if (failure !== undefined) throw failure;
      if (started || exit.killed) return exit;
      throw exit.code === 0
        ? unhooked()
        : new MustfailError('input', `The command did not start: ${exit.stderr.trim()}`);
    }),
  };
}

function writeSettings({ hooks, rewritten }: Pipeline): { settings: Settings; remove(): void } {
  const folder = mkdtempSync(join(tmpdir(), 'mustfail-hooks-'));
  const clear = (): void => rmSync(folder, { recursive: true, force: true });
  const release = stopOnExit(clear);
  const copies = [...rewritten].map(([file, source], index) => {
    const copy = join(folder, `${index}-${basename(file)}`);
    writeFileSync(copy, source);
    return [file, copy];
  });
  const settings: Settings = {
    hooks: Object.values(hooks).map(({ place: _place, ...hook }) => hook),
    rewritten: Object.fromEntries(copies),
    own: builtFile(''),
    prefixes: {
      PYTHONPATH: [join(packageRoot, 'harness/pipeline/python'), delimiter],
      NODE_OPTIONS: [`--require ${JSON.stringify(builtFile('hooks/preload.cjs'))}`, ' '],
    },
  };
  return {
    settings,
    remove() {
      release();
      clear();
    },
  };
}
