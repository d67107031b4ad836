import { MustfailError } from '../harness/base/error.js';
import { isObject } from '../harness/base/json.js';
import { unknownName } from '../harness/base/nearest.js';
import { WIRES, type Wire } from '../recorder/types.js';
import type { AgentJob, CallTool } from './types.js';

/** How a framework's loop ended, if it did not throw. */
export type AdapterResult = { ending: 'answered'; answer: string } | { ending: 'turn_limit' };

interface FrameworkBase {
  name: string;
  /** The wire format that it speaks unless another is asked for. */
  wire: Wire;
  /** The further formats that it speaks. `job.wire` says which one a job wants. */
  otherWires?: Wire[];
  /** The command that installs what is missing. By default, `npm install` with the missing packages. */
  install?: string;
}

/** A framework that runs in mustfail's own Node worker. */
export interface AdapterFramework extends FrameworkBase {
  /** The npm packages that `run` imports. The plan records their versions, and the worker loads them ahead of a job. */
  packages: string[];
  /** Runs the framework's agent loop. Import the framework in here, so that reading the definition stays quick. */
  run(job: AgentJob, callTool: CallTool, signal: AbortSignal): Promise<AdapterResult>;
}

/** A framework behind a program, in any language, that speaks the worker protocol. */
export interface CommandFramework extends FrameworkBase {
  /** The program and its arguments. It starts in the folder of the file that defines it, with no shell. */
  command: string[] | ((userFolder: string) => string[]);
  /** The versions that the plan records, or `null` if the framework is not installed. */
  versions?(userFolder: string): Record<string, string> | null;
}

export type Framework = AdapterFramework | CommandFramework;

const wires: readonly string[] = WIRES;

function isTextList(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === 'string' && item !== '');
}

/** What is wrong with a definition, as a sentence with its mend. */
export function problemOf(framework: unknown): string | undefined {
  if (!isObject(framework)) return 'Expected a framework. Write `export default defineFramework({ ... })`.';
  const { name, wire, otherWires = [], install, packages, run, command, versions } = framework;
  const isCommand = 'command' in framework;
  if (isCommand && 'run' in framework) return 'Give either `run` or `command`, not both.';
  const keys = [
    'name',
    'wire',
    'otherWires',
    'install',
    ...(isCommand ? ['command', 'versions'] : ['packages', 'run']),
  ];
  const unknown = Object.keys(framework).find((key) => !keys.includes(key));
  if (unknown !== undefined) {
    if (unknown === 'packages') return '`packages` goes with `run`. With `command`, give `versions` instead.';
    if (unknown === 'versions') return '`versions` goes with `command`. With `run`, give `packages` instead.';
    return unknownName('key', unknown, [...keys, 'command']);
  }
  if (typeof name !== 'string' || !/^[a-z][a-z0-9_-]{0,39}$/.test(name)) {
    return '`name` must be up to 40 lower-case letters, digits, "-" or "_", and start with a letter.';
  }
  if (typeof wire !== 'string' || !wires.includes(wire)) return '`wire` must be "chat", "responses" or "messages".';
  if (!isTextList(otherWires) || !otherWires.every((other) => wires.includes(other))) {
    return "`otherWires` must list wire formats, like ['responses'].";
  }
  if (install !== undefined && typeof install !== 'string') return '`install` must be a command, as text.';
  if (isCommand) {
    const isList = isTextList(command) && command.length > 0;
    if (!isList && typeof command !== 'function') return "`command` must be a list, like ['python3', 'agent.py'].";
    if (versions !== undefined && typeof versions !== 'function') return '`versions` must be a function.';
    return undefined;
  }
  if (typeof run !== 'function') return 'Give a `run` function, or a `command` that starts a worker.';
  return isTextList(packages) ? undefined : '`packages` must list the npm packages that `run` imports, or be [].';
}

/** The default export of a file under `frameworks/`. */
export function defineFramework(framework: Framework): Framework {
  const problem = problemOf(framework);
  if (problem) throw new MustfailError('input', problem);
  return framework;
}
