import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { root, scratch } from '../../test/cli.js';
import { isRunning } from '../../test/is-running.js';
import { findFrameworks } from '../find.js';
import { createWorkerPool } from '../pool.js';
import { replies, startBench } from '../testing/bench.js';
import { confine } from '../testing/confine.js';
import { startEndpoint } from '../testing/endpoint.js';
import { startParent } from '../testing/processes.js';
import { sourceFolder } from './environment.js';

const crewai = (await findFrameworks(root)).find(({ name }) => name === 'crewai');
const [python] = crewai.command;
const job = { prompt: '', tools: [{ name: 'look' }], model: 'none', baseUrl: '', token: '', maxTurns: 1 };
const pool = createWorkerPool();
afterAll(() => pool.close());

/** The real worker, around another adapter, in a project that has a key. */
function hosting(name, adapter) {
  const folder = scratch({ 'adapter.py': adapter, '.env': 'OPENAI_API_KEY=secret\n' });
  for (const file of ['main.py', 'host.py']) cpSync(join(sourceFolder, file), join(folder, file));
  return { ...crewai, name, file: join(folder, 'adapter.py'), command: [python, join(folder, 'main.py')] };
}

const run = (framework) => pool.run(framework, job, async () => 'seen', { timeoutMs: 100_000 });

test('the environment holds every pinned requirement, and needs no other', () => {
  const lines = (text) => text.split('\n').filter((line) => /^\w/.test(line));
  const pinned = lines(readFileSync(join(sourceFolder, 'requirements.txt'), 'utf8'));
  const pip = (...args) =>
    spawnSync(python, ['-m', 'pip', '--disable-pip-version-check', ...args], { encoding: 'utf8' });
  expect(lines(pip('freeze').stdout)).toEqual(expect.arrayContaining(pinned));
  expect(pinned).toContain(`crewai==${crewai.versions.crewai}`);
  expect(pip('check').status).toBe(0);
});

test("CrewAI itself says that telemetry and tracing are off, and the project's .env stays unread", async () => {
  const adapter = `
import os, dotenv
from crewai.events.listeners.tracing.utils import should_auto_collect_first_time_traces, should_enable_tracing
from crewai.telemetry import Telemetry
dotenv.load_dotenv()
print("a print with no line feed", end="", flush=True)
def run(job):
    state = [Telemetry().ready, should_enable_tracing(), should_auto_collect_first_time_traces()]
    return {"ending": "answered", "answer": str([*state, os.getenv("OPENAI_API_KEY")])}`;
  expect(await run(hosting('settings', adapter))).toEqual({
    ending: 'answered',
    answer: '[False, False, False, None]',
  });
});

test('the confinement of the contract suite catches another connection', async () => {
  const [allowed, other] = [await startEndpoint(), await startEndpoint()];
  const adapter = `import socket\ndef run(job): socket.create_connection(("127.0.0.1", ${other.port}))`;
  const { framework, targets } = confine(hosting('connects', adapter), allowed.port);
  const result = await run(framework);
  allowed.close();
  other.close();
  expect(result).toEqual({ ending: 'error', message: expect.stringContaining('Refused') });
  expect(targets()).toEqual([`127.0.0.1:${other.port}`]);
});

test('the worker ends when its parent is killed, even in a loop', async () => {
  const adapter = `import os\ndef run(job):\n    job.call_tool("look", {})\n    job.call_tool("look", {"pid": os.getpid()})\n    while True: pass`;
  const { parent, line: pid } = await startParent(
    `pool.run(${JSON.stringify(hosting('spins', adapter))}, ${JSON.stringify(job)},
      (_, { pid }) => (pid && setImmediate(console.log, pid), ''), { timeoutMs: 1e5 })`,
  );
  expect(isRunning(pid)).toBe(true);
  parent.kill('SIGKILL');
  await expect.poll(() => isRunning(pid), { timeout: 60_000, interval: 100 }).toBe(false);
});

test('a new process sends the same bytes, and tools keep their own names', async () => {
  const bench = await startBench('crewai');
  const tools = [{ name: 'lookUp', description: 'Look.', parameters: { type: 'object', properties: {} } }];
  const script = (request) =>
    replies({ toolCalls: [{ name: request.tools[0].name, arguments: {} }] }, { text: 'Done.' })(request);
  const renamed = await bench.run({ tools, script });
  const first = await bench.run({ script });
  await bench.restart();
  const again = await bench.run({ replay: first.exchanges });
  await bench.close();
  expect(renamed.calls).toEqual([['lookUp', {}]]);
  expect(again).toMatchObject({ result: { answer: 'Done.' }, fatal: undefined });
});
