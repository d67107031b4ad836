// Keeps the hooks in the environment of every process and thread that the program starts.
import childProcess from 'node:child_process';
import threads from 'node:worker_threads';
import { ask, settings, variables } from './harness.js';
import { wrap } from './wrap.js';

type Environment = Record<string, string | undefined>;

/** Asking costs a thread, so a command with none of these, such as the one that tsx starts, is not reported. */
const MAY_GET_OUT =
  /python|PYTHON|NODE_OPTIONS|mail|mutt|postdrop|exim|\b(env|sh|bash|zsh|make|sudo|su|ssh|docker|podman|bun|deno)\b/;

export function keepHooksInChildren(): void {
  // The program's own clients reach the boundary by their sockets, and a proxy would change the errors that they throw.
  for (const name of Object.keys(settings.proxy)) delete process.env[name];
  // Every asynchronous way to start a process ends in this method.
  wrap(childProcess.ChildProcess.prototype, 'spawn', (spawn, args) => {
    const options = args[0] as { args: string[]; cwd?: string; envPairs: string[] };
    const pairs = options.envPairs.map((pair) => pair.split(/=(.*)/s));
    options.envPairs = Object.entries(withHooks(Object.fromEntries(pairs))).map((pair) => pair.join('='));
    report(options.args, options.cwd);
    return spawn(...args);
  });
  for (const name of ['spawnSync', 'execFileSync', 'execSync']) {
    wrap(childProcess, name, (start, [command, ...rest]) => {
      const words: string[] = rest.find(Array.isArray) ?? [];
      const options: childProcess.SpawnOptions = rest.find((each) => each && !Array.isArray(each)) ?? {};
      const line = [String(command), ...words];
      report(name === 'execSync' || options.shell ? ['sh', '-c', line.join(' ')] : line, options.cwd);
      return start(command, ...(name === 'execSync' ? [] : [words]), { ...options, env: withHooks(options.env) });
    });
  }
  threads.Worker = new Proxy(threads.Worker, {
    construct(Worker, [file, options = {}], kind) {
      const env = options.env === threads.SHARE_ENV ? options.env : withHooks(options.env);
      return Reflect.construct(Worker, [file, { ...options, env }], kind);
    },
  });
}

function withHooks(chosen: Environment = process.env): Environment {
  const env: Environment = { ...chosen, ...variables, ...settings.proxy, PYTHONDONTWRITEBYTECODE: '1' };
  for (const [name, [prefix, separator]] of Object.entries(settings.prefixes)) {
    if (!env[name]?.startsWith(prefix)) env[name] = [prefix, env[name]].filter(Boolean).join(separator);
  }
  return env;
}

/** mustfail gives no answer, and ends the program, if the process would lose the hooks or send mail. */
function report(words: string[], cwd: unknown): void {
  const command = words.map((word) => (/^[\w./=:-]+$/.test(word) ? word : `'${word.replaceAll("'", '')}'`)).join(' ');
  if (MAY_GET_OUT.test(command)) ask({ type: 'spawn', command, cwd: String(cwd ?? process.cwd()) });
}
