import { readFileSync } from 'node:fs';
import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { scratch } from '../test/cli.js';
import { isRunning } from '../test/is-running.js';
import { findFrameworks } from './find.js';
import { createWorkerPool } from './pool.js';
import { confine } from './testing/confine.js';
import { startEndpoint } from './testing/endpoint.js';
import { startParent } from './testing/processes.js';

const tools = [{ name: 'look', description: 'Look.', parameters: { type: 'object' } }];
const job = (prompt) => ({ prompt, tools, model: 'none', baseUrl: '', token: '', maxTurns: 1 });
const patiently = { timeout: 60_000, interval: 100 };
const pools = [];
let puppet;
let shared;

function startPool(options, framework = puppet) {
  const pool = createWorkerPool(options);
  pools.push(pool);
  const run = (prompt, callTool = async () => 'seen', limits = {}) =>
    pool.run(framework, job(prompt), callTool, { timeoutMs: 100_000, ...limits });
  return { ...pool, run };
}

/** A worker given as a command: `body` runs for each line that it reads. */
function commandWorker(body, first = `say({ type: 'ready', protocol: 1 })`) {
  const source = `const say = (message) => console.log(JSON.stringify(message)); ${first};
    require('readline').createInterface(process.stdin).on('line', (line) => { const { job } = JSON.parse(line); ${body} });`;
  return { ...puppet, command: [process.execPath, '-e', source] };
}

beforeAll(async () => {
  const source = readFileSync(new URL('testing/puppet.mjs', import.meta.url));
  puppet = (await findFrameworks(scratch({ 'frameworks/puppet.mjs': source }))).at(-1);
  shared = startPool({ graceMs: 60_000 });
});
afterEach(() => vi.unstubAllEnvs());
afterAll(() => Promise.all(pools.map((pool) => pool.close())));

describe('a warm worker', () => {
  test('gets no key, proxy or test setting', async () => {
    const secrets = ['OPENAI_API_KEY', 'ANTHROPIC_API_KEY', 'HTTPS_PROXY', 'http_proxy', 'LANGSMITH_TRACING', 'MY_OWN'];
    for (const name of secrets) vi.stubEnv(name, 'secret');
    const environment = JSON.parse((await shared.run('environment')).answer);
    expect(environment.PATH).toBe(process.env.PATH);
    expect([...secrets, 'NODE_ENV'].filter((name) => name in environment)).toEqual([]);
  });

  test('is not disturbed by prints or by a promise left behind', async () => {
    expect(await shared.run('print')).toEqual({ ending: 'answered', answer: 'seen' });
  });

  test('carries megabytes of any text', async () => {
    const text = '🙂\u2028\r\n\0\ud800'.repeat(200_000);
    expect((await shared.run('look', async () => text)).answer === text).toBe(true);
  });

  test("runs a job's tools one at a time", async () => {
    const steps = [];
    await shared.run('both', async (_, { n }) => {
      steps.push(`start ${n}`);
      await shared.run('pid');
      steps.push(`end ${n}`);
      return '';
    });
    expect(steps).toEqual(['start 1', 'end 1', 'start 2', 'end 2']);
  });

  test("outlives an adapter's exception, a wrong result, and a time-out that the adapter ignores", async () => {
    const before = await shared.run('pid');
    expect(await shared.run('throw')).toEqual({ ending: 'error', message: 'the framework broke' });
    expect((await shared.run('nonsense')).message).toContain('`run` must return');
    expect(await shared.run('never', undefined, { timeoutMs: 20 })).toEqual({ ending: 'timeout' });
    expect(await shared.run('pid')).toEqual(before);
  });

  test('takes a time-out longer than any timer', async () => {
    const slowTool = () => new Promise((resolve) => setTimeout(resolve, 20, 'seen'));
    expect((await shared.run('look', slowTool, { timeoutMs: Infinity })).ending).toBe('answered');
  });

  test('is replaced when it dies, and every job in it is told why', async () => {
    const before = await shared.run('pid');
    const death = {
      ending: 'worker_died',
      message: expect.stringMatching(/puppet exited with code 7.*out of cheese/s),
    };
    expect(await Promise.all([shared.run('never'), shared.run('crash')])).toEqual([death, death]);
    const after = await shared.run('pid');
    expect(after.ending).toBe('answered');
    expect(after).not.toEqual(before);
  });

  test('takes what it started with it when it is closed', async () => {
    const pids = [(await shared.run('pid')).answer, (await shared.run('child')).answer];
    expect(pids.map(isRunning)).toEqual([true, true]);
    await shared.close(puppet);
    await expect.poll(() => pids.map(isRunning), patiently).toEqual([false, false]);
  });
});

test('a worker that ignores a cancellation is killed, and its other jobs are not blamed', async () => {
  const pool = startPool({ graceMs: 50 });
  const stop = new AbortController();
  const results = await Promise.all([
    pool.run('never'),
    pool.run('spin', async () => stop.abort() ?? '', { signal: stop.signal }),
  ]);
  expect(results).toEqual([
    { ending: 'worker_died', message: expect.stringContaining('stopped responding') },
    { ending: 'timeout' },
  ]);
});

test('the confinement of the contract suite catches another connection', async () => {
  const [allowed, other] = [await startEndpoint(), await startEndpoint()];
  const { framework, targets } = confine(puppet, allowed.port);
  const result = await startPool({}, framework).run('connect', async () => `http://127.0.0.1:${other.port}`);
  allowed.close();
  other.close();
  expect(result.ending).toBe('error');
  expect(targets()).toEqual([`127.0.0.1:${other.port}`]);
});

describe('a worker given as a command', () => {
  test('is not timed while it loads', async () => {
    const cancel = `line.includes('cancel') && say({ type: 'done', job, ending: 'cancelled' })`;
    const slow = commandWorker(cancel, `setTimeout(say, 300, { type: 'ready', protocol: 1 })`);
    const pool = startPool({ graceMs: 60_000 }, slow);
    const loaded = pool.warm(slow).then(() => 'loaded');
    const result = pool.run('', undefined, { timeoutMs: 1 });
    expect(await Promise.race([result, loaded])).toBe('loaded');
    expect(await result).toEqual({ ending: 'timeout' });
  });

  test('can be abandoned while it loads', async () => {
    const limits = { signal: AbortSignal.timeout(10) };
    expect(await startPool({}, commandWorker('', '')).run('', undefined, limits)).toEqual({ ending: 'timeout' });
  });

  test.each([
    [`say({ type: 'done', job, ending: 'answered' })`, 'needs a string in "answer"'],
    [`say({ type: 'done', job, ending: 'fine' })`, '"ending" must be one of'],
    [`say({ type: 'tool_call', job, name: 'look' })`, 'needs a number in "call"'],
    [`say({ type: 'ready', protocol: 2 })`, '"protocol" must be 1'],
    [`process.stdout.write('x'.repeat(65 * 2 ** 20))`, 'more than 64 MiB'],
  ])('is told how it broke the protocol: %s', async (body, problem) => {
    const result = await startPool({}, commandWorker(body)).run('');
    expect(result).toEqual({ ending: 'worker_died', message: expect.stringContaining(problem) });
  });

  test('that never loads, or does not exist, fails to warm', async () => {
    const pool = startPool({ loadMs: 50 });
    await expect(pool.warm(commandWorker('', ''))).rejects.toThrow('did not say "ready"');
    await expect(startPool().warm({ ...puppet, command: ['./no-such-program'] })).rejects.toMatchObject({
      code: 'environment',
      message: 'The worker for puppet could not start ./no-such-program (ENOENT).',
    });
  });
});

describe('the parent', () => {
  const run = (prompt, callTool) =>
    `pool.run(${JSON.stringify(puppet)}, ${JSON.stringify(job(prompt))}, ${callTool}, { timeoutMs: 1e5 })`;

  test('leaves no worker behind when it is killed, not even one stuck in a loop', async () => {
    const { parent, line: pid } = await startParent(run('spin', '(_, { pid }) => console.log(pid)'));
    expect(isRunning(pid)).toBe(true);
    parent.kill('SIGKILL');
    await expect.poll(() => isRunning(pid), patiently).toBe(false);
  });

  test('alone hears Ctrl-C', async () => {
    const untilInterrupted = `() => new Promise((resolve) => { process.on('SIGINT', resolve); console.log('set'); })`;
    const { parent, nextLine } = await startParent(
      `console.log((await ${run('look', untilInterrupted)}).ending); await pool.close();`,
    );
    process.kill(-parent.pid, 'SIGINT');
    expect(await nextLine()).toBe('answered');
  });
});
