// The time of a job through each installed framework's worker, beside the `openai` adapter's loop called with no worker.
// Usage: npm run build && npx tsx scripts/bench-frameworks.ts [JOBS]
import pLimit from 'p-limit';
import openai from '../frameworks/adapters/openai.js';
import type { AdapterFramework } from '../frameworks/define.js';
import { findFrameworks } from '../frameworks/find.js';
import { createWorkerPool } from '../frameworks/pool.js';
import type { AgentJob, AgentResult, CallTool } from '../frameworks/types.js';
import { startRecorder } from '../recorder/recorder.js';
import type { Script, Wire } from '../recorder/types.js';

const jobs = Number(process.argv[2] ?? 320);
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

async function msPerJob(wire: Wire, run: (job: AgentJob) => Promise<AgentResult>): Promise<string> {
  async function one(): Promise<void> {
    const channel = recorder.open({ script });
    const { baseUrls, token } = channel;
    const result = await run({ prompt: 'Go.', tools, model: 'scripted', baseUrl: baseUrls[wire], token, maxTurns: 8 });
    await channel.close();
    if (result.ending !== 'answered') throw new Error(JSON.stringify(result));
  }
  const batch = (length: number): Promise<unknown> => pLimit(AT_ONCE).map(Array.from({ length }), one);
  await batch(2 * AT_ONCE);
  return ((await elapsedMs(() => batch(jobs))) / jobs).toFixed(1);
}

const bare = (job: AgentJob): Promise<AgentResult> =>
  (openai as AdapterFramework).run(job, callTool, new AbortController().signal);
// The first pass warms the recorder, which would otherwise count against the baseline alone.
await msPerJob('chat', bare);
console.log(`openai, no worker: ${await msPerJob('chat', bare)} ms a job`);

for (const framework of (await findFrameworks('.')).filter(({ versions }) => versions)) {
  const startUp = await elapsedMs(() => pool.warm(framework));
  const each = await msPerJob(framework.wire, (job) => pool.run(framework, job, callTool, { timeoutMs: 120_000 }));
  console.log(`${framework.name}: ${each} ms a job, after ${(startUp / 1000).toFixed(1)} s to start`);
  await pool.close();
}
await recorder.close();
