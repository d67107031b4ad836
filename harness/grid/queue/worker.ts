import { randomBytes } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { findFrameworks } from '../../../frameworks/find.js';
import { parseTrace, traceText } from '../../../ledger/folder.js';
import type { Plan } from '../../../ledger/types.js';
import { FORMAT } from '../../../ledger/types.js';
import type { Endpoint } from '../../../recorder/types.js';
import { spokenWires } from '../../../recorder/wires.js';
import { canonicalJson } from '../../base/digest.js';
import { MustfailError, messageOf } from '../../base/error.js';
import { version } from '../../base/package.js';
import { counted, listed } from '../../base/printable.js';
import { checkStored } from '../../base/stored.js';
import { keepingOldCells } from '../../migrations/grid.js';
import { frameworksNamed, makePlan, type PreparedGrid, speakingAs } from '../1-plan.js';
import { createLocalExecutor } from '../4-attempt.js';
import { loadCatalogue } from '../catalogue.js';
import { demand } from '../definitions.js';
import { planChanges } from '../extend.js';
import { runKindOf } from '../kinds.js';
import { CONCURRENCY } from '../options.js';
import { resolveCell } from '../resolve.js';
import type { RunnableCell } from '../runnable.js';
import type { GridNotice, Job, Reply, WorkerNotice } from './redis.js';
import { connect, type Link, openBoard, openLeases, POLL_MS, SILENCE_MS } from './redis.js';
import { createThrottle } from './throttle.js';

interface WorkerOptions {
  /** The one model that it calls besides the scripted one, and the one place where its keys go. */
  serves?: { model: string; endpoint: Endpoint };
  /** For each grid. */
  concurrency?: number;
  /** Takes up a notice that is not a grid's, or throws the reason why it does not. */
  otherWork?(notice: object): Promise<Work>;
  signal: AbortSignal;
  onNote(text: string): void;
}

/** What a worker does for one queue. */
export interface Work {
  /** What one job is called. */
  noun: string;
  concurrency: number;
  /** Gives the reply. Aborting cuts the job short. */
  perform(job: unknown, stop: AbortSignal): Promise<Partial<Reply>>;
  close(): Promise<void>;
}

/** Makes the runs of every posted grid that it can make alike, until the signal. */
export async function serveQueue(url: string, options: WorkerOptions): Promise<void> {
  const link = await connect(url, { reconnect: true });
  await serve(link, options).finally(() => link.redis.disconnect());
}

async function serve(link: Link, { serves, signal, onNote, ...options }: WorkerOptions): Promise<void> {
  const worker = `${hostname()}-${randomBytes(3).toString('hex')}`;
  const concurrency = options.concurrency ?? CONCURRENCY[serves ? 'endpoint' : 'scripted'];
  const accept = await createAccept(process.cwd(), serves?.model);
  const offer = serves && { model: serves.model, wires: await spokenWires(serves.endpoint, serves.model) };
  const grids = openBoard<GridNotice>(link.redis, 'grids');
  const workers = openBoard<WorkerNotice>(link.redis, 'workers');
  const leases = openLeases(link);
  const refusals = new Map<string, string | null>();
  const shifts = new Map<string, Shift>();

  async function weigh(queue: string): Promise<void> {
    const notice = await grids.read(queue);
    if (!notice) return;
    try {
      const work =
        options.otherWork && !notice.plan
          ? await options.otherWork(notice)
          : await gridWork(link, await accept(notice.plan, notice.mustfail), {
              ...notice,
              endpoint: serves?.endpoint,
              concurrency,
            });
      shifts.set(queue, startShift(link, queue, worker, work));
      refusals.set(queue, null);
      onNote(`Working on ${queue}.`);
    } catch (error) {
      refusals.set(queue, messageOf(error));
      onNote(`This worker refuses ${queue}. ${messageOf(error)}`);
    }
  }

  async function leave(queue: string, how: keyof Shift): Promise<void> {
    const shift = shifts.get(queue);
    shifts.delete(queue);
    refusals.delete(queue);
    if (shift) onNote(`Left ${queue} after ${await shift[how]()}.`);
  }

  async function poll(): Promise<void> {
    await leases.ids();
    const posted = await grids.ids();
    for (const queue of refusals.keys()) if (!posted.includes(queue)) void leave(queue, 'cut');
    for (const queue of posted) if (!refusals.has(queue) && !signal.aborted) await weigh(queue);
    await workers.post(worker, { serves: offer, concurrency, refusals: Object.fromEntries(refusals) });
  }

  let state: 'new' | 'up' | 'down' = 'new';
  async function keepPolling(until: AbortSignal): Promise<void> {
    while (!until.aborted) {
      try {
        await poll();
        if (state !== 'up') onNote(`Worker ${worker} is ready on ${link.address}.`);
        state = 'up';
      } catch (error) {
        if (state === 'new') throw link.failure(error, 'Check --queue, and what its user may do.');
        if (state === 'up') onNote(link.failure(error, 'Trying again until it is back.').message);
        state = 'down';
      }
      await sleep(POLL_MS, undefined, { signal: until }).catch(() => {});
    }
  }

  await keepPolling(signal);
  if (shifts.size > 0) onNote('Finishing the runs in hand. Interrupt again to leave them to other workers.');
  await Promise.all([...shifts.keys()].map((queue) => leave(queue, 'finish')));
  await workers.withdraw(worker).catch(() => {});
}

/** Gives this machine's code for a plan, or throws the reason why it would not make the same runs. */
type Accept = (plan: Plan, release?: string) => Promise<PreparedGrid>;

/** Cells are resolved once, here: loaded code outlives an edit to its file, and so must its digest. */
export async function createAccept(project: string, model: string | undefined): Promise<Accept> {
  const catalogue = await loadCatalogue(project);
  const own = new Map<string, RunnableCell | Error>();
  for (const [name, cell] of catalogue.cells) own.set(name, await resolveCell(cell, catalogue).catch((error) => error));

  const cellNamed = (name: string): RunnableCell => {
    const cell = own.get(name);
    demand(cell, `It has no cell "${name}". Start it in a copy of the project.`);
    if (cell instanceof Error) throw cell;
    return cell;
  };

  return async (offered, release = offered.mustfail) => {
    demand(release === version, `It has mustfail ${version}, and the plan has ${release}.`);
    const plan = checkStored<Plan>('plan', offered, 'The plan', FORMAT);
    demand(
      plan.model.scripted || plan.model.name === model,
      `It serves ${model ? `model "${model}"` : 'only the scripted model'}. Start it with --model ${plan.model.name}.`,
    );
    const grid = await runKindOf(plan).accept?.(plan, project);
    if (grid) {
      checkSame(grid.plan, plan);
      return grid;
    }
    const cells = plan.cells.map(({ name }) => cellNamed(name));
    const names = plan.frameworks.map(({ name }) => name);
    const frameworks = speakingAs(plan, frameworksNamed(await findFrameworks(project), names, 'environment'));
    const { name, prices, seeds, maxTurns } = plan;
    const own = makePlan(cells, frameworks, { name, model: plan.model, prices, seeds, maxTurns, shard: plan.shard });
    checkSame(keepingOldCells(own, [plan]), plan);
    return { plan, cells, frameworks };
  };
}

function checkSame(own: Plan, plan: Plan): void {
  if (planChanges(plan, own).length === 0) return;
  for (const { name, versions } of plan.frameworks) {
    const installed = own.frameworks.find((framework) => framework.name === name)?.versions ?? {};
    for (const [library, wanted] of Object.entries(versions)) {
      demand(installed[library] === wanted, `It has ${library} ${installed[library]}, and the plan has ${wanted}.`);
    }
  }
  const changed = plan.cells.filter(
    (cell, at) => canonicalJson([cell, plan.tasks[cell.task]]) !== canonicalJson([own.cells[at], own.tasks[cell.task]]),
  );
  const what = changed.length > 0 ? `cell ${listed(changed.map(({ name }) => name))}` : 'the frameworks';
  demand(false, `Its copy of ${what} differs from the plan's. Update its files and start it again.`);
}

/** A run that outlives this many workers is likely what kills them. */
const MAX_WORKERS_LOST = 3;

interface GridTerms extends Pick<GridNotice, 'timeoutMs' | 'rate'> {
  endpoint: Endpoint | undefined;
  concurrency: number;
}

async function gridWork({ redis }: Link, grid: PreparedGrid, terms: GridTerms): Promise<Work> {
  const { model } = grid.plan;
  const endpoint = model.scripted ? undefined : terms.endpoint;
  const throttle = createThrottle(redis, model.name, terms.rate);
  const executor = await createLocalExecutor(grid, { endpoint, throttle, timeoutMs: terms.timeoutMs });
  return {
    noun: 'attempt',
    concurrency: runKindOf(grid.plan).concurrency ?? terms.concurrency,
    async perform(job, stop) {
      const { run, attempt, basis = [] } = job as Job;
      const traces = basis.map((text) => parseTrace(text, 'The trace that the run builds on'));
      const { trace, fatal } = await executor.attempt(run, attempt, stop, traces);
      return { trace: traceText(trace), fatal: fatal && told(fatal) };
    },
    close: () => executor.close(),
  };
}

/** One worker's part in one queue. Both ways to end it say how much it did, as "3 attempts". */
interface Shift {
  /** Takes no further job, and lets those in hand finish. */
  finish(): Promise<string>;
  /** Also cuts those in hand short. */
  cut(): Promise<string>;
}

function startShift({ bullmq, redis, options }: Link, queue: string, worker: string, work: Work): Shift {
  const stop = new AbortController();
  setMaxListeners(0, stop.signal);
  let done = 0;

  async function reply(job: unknown): Promise<Reply> {
    try {
      const made = await work.perform(job, stop.signal);
      done += 1;
      return { ...made, worker };
    } catch (error) {
      return { worker, fatal: told(error) };
    }
  }

  const taker = new bullmq.Worker<unknown, Reply>(queue, ({ data }) => reply(data), {
    ...options,
    concurrency: work.concurrency,
    lockDuration: SILENCE_MS,
    stalledInterval: SILENCE_MS / 5,
    maxStalledCount: MAX_WORKERS_LOST,
  });
  // The worker reports a lost connection once, and a job whose reply is lost goes to another.
  taker.on('error', () => {});

  async function finish(): Promise<string> {
    const cannotReply = redis.status !== 'ready';
    if (cannotReply) stop.abort();
    await taker.close(cannotReply);
    await work.close();
    await sweep(redis, `${options.prefix}:${queue}`).catch(() => {});
    return counted(done, work.noun);
  }
  return {
    finish,
    cut() {
      stop.abort();
      return finish();
    },
  };
}

/** A BullMQ worker that outlives its queue writes a few of the queue's keys again. */
async function sweep(redis: Link['redis'], queue: string): Promise<void> {
  if (await redis.exists(`${queue}:id`)) return;
  await redis.del(['meta', 'events', 'stalled-check'].map((key) => `${queue}:${key}`));
}

function told(error: unknown): Reply['fatal'] {
  return { code: error instanceof MustfailError ? error.code : 'environment', message: messageOf(error) };
}
