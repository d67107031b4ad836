// The Node worker: `node worker.js ADAPTER_FILE` hosts one adapter and speaks docs/frameworks.md.
import module from 'node:module';
import { codeOf, messageOf } from '../harness/base/error.js';
import { onLines } from '../harness/base/json.js';
import type { AdapterFramework, AdapterResult } from './define.js';
import { isBuiltIn, loadFramework } from './load.js';
import { type FromWorker, type JobEnding, PROTOCOL, type ToolReply, type ToWorker } from './protocol.js';
import type { AgentJob, CallTool } from './types.js';

const OVER = 'The run is over.';

/** Node 22 and later. */
const compileCache = module as { enableCompileCache?(): unknown; flushCompileCache?(): void };
compileCache.enableCompileCache?.();

const write = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr);

/** The first line feed ends whatever native code has left unfinished on standard output. */
function send(message: FromWorker): void {
  write(`\n${JSON.stringify(message)}\n`);
}

// Frameworks leave promises behind when a job is cancelled. The other jobs must not die of that.
process.on('unhandledRejection', (reason) => console.error('Unhandled rejection:', reason));
process.stdin.on('end', () => process.exit(0));
makeFetchPatient();

try {
  const adapter = await loadAdapter(process.argv[2] ?? '');
  const receive = createHost(adapter, send);
  onLines(process.stdin, (line) => receive(JSON.parse(line)));
  send({ type: 'ready', protocol: PROTOCOL });
  // A worker ends by being killed, so Node's own flush at exit never comes.
  compileCache.flushCompileCache?.();
} catch (error) {
  console.error(messageOf(error));
  process.exit(1);
}

interface RunningJob {
  controller: AbortController;
  calls: Map<number, (reply: ToolReply) => void>;
}

/** Runs an adapter's jobs side by side. Returns the function that takes the harness's messages. */
function createHost(adapter: AdapterFramework, send: (message: FromWorker) => void): (message: ToWorker) => void {
  const jobs = new Map<number, RunningJob>();
  let lastCall = 0;

  function end(id: number, ending: JobEnding): void {
    if (jobs.delete(id)) send({ type: 'done', job: id, ...ending });
  }

  async function run(id: number, job: AgentJob): Promise<void> {
    const { controller, calls }: RunningJob = { controller: new AbortController(), calls: new Map() };
    jobs.set(id, { controller, calls });
    const callTool: CallTool = (name, args) =>
      new Promise((resolve, reject) => {
        if (!jobs.has(id)) throw new Error(OVER);
        const call = ++lastCall;
        calls.set(call, (reply) => ('error' in reply ? reject(new Error(reply.error)) : resolve(reply.text)));
        send({ type: 'tool_call', job: id, call, name, arguments: args });
      });
    try {
      end(id, endingOf(await adapter.run(job, callTool, controller.signal)));
    } catch (error) {
      end(id, { ending: 'error', message: messageOf(error) });
    }
  }

  /** Answers at once, whether or not the framework heeds the signal: the harness only asks if the worker is alive. */
  function cancel(id: number): void {
    const job = jobs.get(id);
    if (!job) return;
    end(id, { ending: 'cancelled' });
    job.controller.abort();
    for (const settle of job.calls.values()) settle({ error: OVER });
  }

  return (message) => {
    if (message.type === 'run') {
      const { type: _, job: id, ...job } = message;
      run(id, job);
    } else if (message.type === 'cancel') cancel(message.job);
    else jobs.get(message.job)?.calls.get(message.call)?.(message);
  };
}

/** A user's adapter may be plain JavaScript, and return anything. */
function endingOf(result: AdapterResult | undefined): JobEnding {
  if (result?.ending === 'turn_limit') return { ending: 'turn_limit' };
  if (result?.ending === 'answered' && typeof result.answer === 'string') {
    return { ending: 'answered', answer: result.answer };
  }
  throw new Error("`run` must return { ending: 'answered', answer: TEXT } or { ending: 'turn_limit' }.");
}

/** An adapter with its packages already imported, so that no job's time-out pays for them. */
async function loadAdapter(file: string): Promise<AdapterFramework> {
  const adapter = await loadFramework(file);
  if (!('run' in adapter)) throw new Error(`${file} has no \`run\`.`);
  const load = isBuiltIn(file) ? importBeside : await importerOf(file);
  for (const name of adapter.packages) await load(name);
  return adapter;
}

type Importer = (name: string) => Promise<unknown>;

async function importBeside(name: string): Promise<void> {
  try {
    await import(name);
  } catch (error) {
    // Some packages have only subpaths.
    if (codeOf(error) !== 'ERR_PACKAGE_PATH_NOT_EXPORTED') throw error;
  }
}

async function importerOf(file: string): Promise<Importer> {
  const { createJiti } = await import('jiti');
  const jiti = createJiti(file);
  return async (name) => jiti.esmResolve(name, { try: true }) && jiti.import(name);
}

type DispatcherClass = new (options: { headersTimeout: number; bodyTimeout: number }) => object;

/**
 * `fetch` gives up after five minutes of silence, which a slow local model can exceed; time-outs are the harness's.
 * Importing undici for its `Agent` would add a third to the start-up of a light worker, so this reuses Node's copy.
 */
function makeFetchPatient(): void {
  // Node sets its dispatcher up when any part of `fetch` is first used.
  new Headers();
  // Every copy of undici, Node's own included, keeps the dispatcher of `fetch` under one of these keys.
  for (const key of [1, 2].map((version) => Symbol.for(`undici.globalDispatcher.${version}`))) {
    const Dispatcher: DispatcherClass | undefined = Reflect.get(globalThis, key)?.constructor;
    if (Dispatcher?.name !== 'Agent') continue;
    Reflect.set(globalThis, key, new Dispatcher({ headersTimeout: 0, bodyTimeout: 0 }));
  }
}
