// The time of a job through each installed framework's worker, beside the `openai` adapter's loop called with no worker.
// Usage: npm run build && npx tsx scripts/bench-frameworks.ts [JOBS_A_ROUND]
import pLimit from 'p-limit';
import openai from '../frameworks/adapters/openai.js';
import type { AdapterFramework } from '../frameworks/define.js';
import { findFrameworks } from '../frameworks/find.js';
import { createWorkerPool } from '../frameworks/pool.js';
import type { AgentJob, AgentResult, CallTool } from '../frameworks/types.js';
import { startRecorder } from '../recorder/recorder.js';
import type { Script, Wire } from '../recorder/types.js';

const jobs = Number(process.argv[2] ?? 64);
const ROUNDS = 7;
const AT_ONCE = 32;
const tools = ['draft', 'verify', 'deliver'].map((name) => ({
  name,
  description: `The ${name} step.`,
  parameters: { type: 'object', properties: {} },
}));
const script: Script = ({ messages }) => {
  const next = tools[messages.filter(({ role }) => role === 'tool').length];
  return next ? { toolCalls: [{ name: next.name, arguments: {} }] } : { text: 'Done.' };
};
const callTool: CallTool = async () => 'ok';

const recorder = await startRecorder({});
const pool = createWorkerPool();

async function elapsedMs(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function msPerJob(wire: Wire, run: (job: AgentJob) => Promise<AgentResult>): Promise<number> {
  async function one(): Promise<void> {
    const channel = recorder.open({ script });
    const { baseUrls, token } = channel;
    const result = await run({ prompt: 'Go.', tools, model: 'scripted', baseUrl: baseUrls[wire], token, maxTurns: 8 });
    await channel.close();
    if (result.ending !== 'answered') throw new Error(JSON.stringify(result));
  }
  return (await elapsedMs(() => pLimit(AT_ONCE).map(Array.from({ length: jobs }), one))) / jobs;
}

function median(times: number[]): string {
  return (times.toSorted((a, b) => a - b)[times.length >> 1] ?? Number.NaN).toFixed(1);
}

const bare = (job: AgentJob): Promise<AgentResult> =>
  (openai as AdapterFramework).run(job, callTool, new AbortController().signal);

for (const framework of (await findFrameworks('.')).filter(({ versions }) => versions)) {
  const startUp = await elapsedMs(() => pool.warm(framework));
  const inWorker: number[] = [];
  const baseline: number[] = [];
  // The two take turns, so that a change in the machine's load falls on both.
  for (let round = 0; round < ROUNDS; round++) {
    inWorker.push(await msPerJob(framework.wire, (job) => pool.run(framework, job, callTool, { timeoutMs: 120_000 })));
    if (framework.name === 'openai') baseline.push(await msPerJob('chat', bare));
  }
  console.log(`${framework.name}: ${median(inWorker)} ms a job, after ${(startUp / 1000).toFixed(1)} s to start`);
  if (baseline.length > 0) console.log(`openai with no worker: ${median(baseline)} ms a job`);
  await pool.close();
}
await recorder.close();
