import pLimit from 'p-limit';
import { findFrameworks } from '../../../frameworks/find.js';
import { createWorkerPool } from '../../../frameworks/pool.js';
import type { FrameworkEntry, WorkerPool } from '../../../frameworks/types.js';
import { packageRoot } from '../../../harness/base/package.js';
import { startRecorder } from '../../../recorder/recorder.js';
import type { Recorder, Script } from '../../../recorder/types.js';
import { reported, secondsText } from '../results.js';
import { inTurns } from '../turns.js';
import type { Row } from '../types.js';

const [JOBS, AT_ONCE] = [32, 8];
const tools = ['draft', 'verify', 'deliver'].map((name) => ({
  name,
  description: `The ${name} step.`,
  parameters: { type: 'object', properties: {} },
}));
const script: Script = ({ messages }) => {
  const next = tools[messages.filter(({ role }) => role === 'tool').length];
  return next ? { toolCalls: [{ name: next.name, arguments: {} }] } : { text: 'Done.' };
};

/** A new worker of each installed framework: the time until it is ready, and the time of a job in it. */
export const frameworks: Row = async ({ rounds }) => {
  const installed = (await findFrameworks(packageRoot)).filter(({ versions }) => versions);
  const recorder = await startRecorder();
  const contenders = Object.fromEntries(installed.map((entry) => [entry.name, () => turn(entry, recorder)]));
  const medians = await inTurns(rounds, contenders).finally(recorder.close);
  return Object.entries(medians).map(([name, { ready, job }]) =>
    reported(`A job on \`${name}\``, `its worker is ready in ${secondsText(ready)}`, secondsText(job)),
  );
};

async function turn(framework: FrameworkEntry, recorder: Recorder): Promise<Record<'ready' | 'job', number>> {
  const pool = createWorkerPool();
  const jobs = (): Promise<unknown> =>
    pLimit(AT_ONCE).map(Array.from({ length: JOBS }), () => runJob(framework, pool, recorder));
  try {
    const ready = await secondsOf(() => pool.warm(framework));
    return { ready, job: (await secondsOf(jobs)) / JOBS };
  } finally {
    await pool.close();
  }
}

async function runJob(framework: FrameworkEntry, pool: WorkerPool, recorder: Recorder): Promise<void> {
  const { baseUrls, token, close } = recorder.open({ script });
  const job = { prompt: 'Go.', tools, model: 'scripted', baseUrl: baseUrls[framework.wire], token, maxTurns: 8 };
  const result = await pool.run(framework, job, async () => 'ok', { timeoutMs: 120_000 });
  await close();
  if (result.ending !== 'answered') throw new Error(`${framework.name}: ${JSON.stringify(result)}`);
}

async function secondsOf(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1000;
}
