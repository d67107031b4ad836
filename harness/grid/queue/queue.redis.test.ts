import { appendFileSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'bullmq';
import { expect, it, onTestFinished, vi } from 'vitest';
import { figureDifferences } from '../../../ledger/differences.js';
import { copyOf } from '../../../ledger/testing/evidence.js';
import { mustfail, root, scratch } from '../../../test/cli.js';
import { KEY, refuse, startEndpoint } from '../testing/endpoint.js';
import { run, tracesIn } from '../testing/ledger.js';
import { PASSWORD, startOwned, startRedis, startWorker, until } from './testing/redis.js';
import { createThrottle } from './throttle.js';

vi.setConfig({ testTimeout: 300_000 });

const CORE = ['core', '--frameworks', 'openai', '--seeds', '3'];
const ONE_CELL = ['--cells', 'stub_control', '--frameworks', 'openai'];
const MODEL = ['--model', 'test-model'];
const withKey = (key = KEY) => ({ env: { OPENAI_API_KEY: key } });
const isProbe = (body) => body.includes('"temperature":99');
const verify = (dir) => mustfail(['verify', dir]);

it('gives the figures of one machine from three workers, one of them killed mid-run', async () => {
  const redis = await startRedis();
  let victim;
  let killed = false;
  const endpoint = await startEndpoint({
    async meddle({ incoming, body }) {
      if (isProbe(body) || !victim) return false;
      // The others wait, or they might finish the grid before the victim has a run.
      if (incoming.headers.authorization !== `Bearer ${KEY}-victim`) return !(await until(() => killed));
      if (!body.includes('"tool_call_id"')) return false;
      killed = true;
      victim.child.kill('SIGKILL');
      return true;
    },
  });
  const alone = await run([...CORE, ...endpoint.flags], withKey());
  const flags = [...redis.flags, ...endpoint.flags, '--concurrency', '2'];
  const workers = await Promise.all([KEY, KEY, `${KEY}-victim`].map((key) => startWorker(flags, withKey(key))));
  victim = workers[2];

  const out = scratch();
  const queued = await run([...CORE, ...MODEL, ...redis.flags, '--out', out, '--debug']);
  expect(queued).toMatchObject({ code: 0, stderr: expect.stringContaining('is gone, so another makes it again') });
  expect(queued.ledger.plan).toBe(alone.ledger.plan);
  expect(queued.ledger.total).toMatchObject({ n: 15, attempts: 15, missing: 0 });
  expect(figureDifferences(alone.ledger, queued.ledger)).toEqual([]);
  expect((await verify(out)).code).toBe(0);

  for (const { child } of workers) child.kill('SIGTERM');
  const ends = await Promise.all(workers.map(({ done }) => done));
  expect(ends.map(({ code }) => code)).toEqual([130, 130, null]);
  expect(redis.sent.join('\n')).toContain('stub_control');
  for (const secret of [KEY, endpoint.url]) expect(redis.sent.filter((line) => line.includes(secret))).toEqual([]);
  expect([queued, ...ends].map(({ stderr }) => stderr).join()).not.toContain('sesame');
  expect(await redis.client.keys('mustfail:core-*')).toEqual([]);
});

it('says why a worker refuses, and goes on with one that does not', async () => {
  const redis = await startRedis();
  const [cwd, edited] = [scratch(), scratch()];
  for (const project of [cwd, edited]) await mustfail(['new', 'cell', 'mine'], { cwd: project });
  appendFileSync(join(edited, 'cells/mine.ts'), 'export const edited = true;\n');
  const stale = await startWorker(redis.flags, { cwd: edited });
  const args = ['--frameworks', 'openai', '--seeds', '1', ...redis.flags];

  const refused = await run(args, { cwd });
  expect(refused.code).toBe(3);
  expect(refused.stderr).toMatch(/refuses the plan\. Its copy of cell mine differs.*error: No worker takes this plan/s);

  await startWorker(redis.flags, { cwd });
  expect(await run(args, { cwd })).toMatchObject({ code: 0, rows: { mine: { n: 1 } } });
  expect(stale.output.stderr).toContain('This worker refuses');
  expect(stale.output.stderr).not.toContain('Working on');
});

it('says that no worker is there, or that the password is wrong, without the password', async () => {
  const redis = await startRedis();
  const start = `Start one with: mustfail worker --queue redis://127.0.0.1:${redis.port}`;
  const cases = [
    [[...redis.flags, ...ONE_CELL], `error: No worker takes this plan. ${start}`],
    [[...redis.flags, ...MODEL], `error: No worker serves model "test-model". ${start} --model test-model`],
    [['--queue', redis.url.replace('4711', '4712')], 'WRONGPASS'],
    [['--queue', `${redis.url}/99`], 'DB index is out of range'],
  ];
  for (const [flags, message] of cases) {
    const { code, stderr } = await run([...flags, '--timeout', '1', '--debug']);
    expect({ code, stderr }).toMatchObject({ code: 3, stderr: expect.stringContaining(message) });
    expect(stderr).not.toContain('sesame');
  }
});

it('resumes after Ctrl-C and after losing Redis, which a worker outlives', async () => {
  const redis = await startRedis();
  let held = 0;
  let holding = true;
  const endpoint = await startEndpoint({ meddle: ({ body }) => holding && !isProbe(body) && ++held > 0 });
  const worker = await startWorker([...redis.flags, ...endpoint.flags, '--concurrency', '1'], withKey());
  const out = scratch();
  const args = [...ONE_CELL, ...MODEL, ...redis.flags, '--out', out];

  const first = startOwned(['run', ...args]);
  await until(() => held === 1);
  first.child.kill('SIGINT');
  expect((await first.done).code).toBe(130);
  expect(Object.values(tracesIn(out))).toEqual([expect.stringContaining('The grid was stopped.')]);

  const second = startOwned(['run', ...args]);
  await until(() => held === 2);
  await redis.stop();
  expect(await second.done).toMatchObject({ code: 3, stderr: expect.stringMatching(/Redis at \S+ cannot be used/) });
  await worker.said('Trying again');
  expect(await run(args)).toMatchObject({ code: 3, stderr: expect.stringContaining('that Redis is running') });

  holding = false;
  const back = await startRedis(redis.port);
  expect(await run(args)).toMatchObject({ code: 0, ledger: { total: { n: 3, attempts: 4, errors: 0 } } });
  expect((await verify(out)).code).toBe(0);

  await back.stop();
  worker.child.kill('SIGTERM');
  expect((await worker.done).code).toBe(130);
});

it('takes the password from a variable, and removes the queue of a killed command once its lease has lapsed', async () => {
  const redis = await startRedis();
  const killed = startOwned(['run', ...ONE_CELL, '--queue', `redis://127.0.0.1:${redis.port}`], {
    env: { REDISCLI_AUTH: PASSWORD },
  });
  const keysOf = (pattern) => redis.client.keys(`mustfail:${pattern}`);
  await until(async () => (await keysOf('*:wait')).length > 0 && (await keysOf('queues:*')).length > 0);
  killed.child.kill('SIGKILL');
  await killed.done;
  await redis.client.del([...(await keysOf('queues:*')), ...(await keysOf('grids:*'))]);
  await startWorker(redis.flags);
  expect((await keysOf('*')).filter((key) => !key.includes('workers'))).toEqual([]);
});

it('keeps no trace that does not hold', async () => {
  const redis = await startRedis();
  const [honest, out] = [scratch(), scratch()];
  await run([...ONE_CELL, '--seeds', '2', '--out', honest]);
  const queued = startOwned(['run', ...ONE_CELL, '--seeds', '2', '--concurrency', '1', ...redis.flags, '--out', out]);
  const queue = await until(async () => (await redis.client.smembers('mustfail:grids'))[0]);
  const reply = { worker: 'muddled', trace: tracesIn(honest)['stub_control/openai-s2.jsonl'] };
  const connection = { host: '127.0.0.1', port: redis.port, password: PASSWORD };
  const muddled = new Worker(queue, async () => reply, { connection, prefix: 'mustfail' });
  onTestFinished(() => muddled.close());

  const { code, stderr } = await queued.done;
  expect(stderr).toMatch(/Worker muddled sent a trace that does not hold.*holds the trace of stub_control\/openai-s2/);
  expect(code).toBe(3);
  expect(existsSync(join(out, 'runs'))).toBe(false);
});

it('holds two workers to one rate, and tells them of a 429', async () => {
  const redis = await startRedis();
  const calls = [];
  const endpoint = await startEndpoint({
    meddle: ({ body, response }) =>
      !isProbe(body) && calls.push(Date.now()) === 1 && refuse(response, 429, 'Slow down', { 'retry-after': '1' }),
  });
  const flags = [...redis.flags, ...endpoint.flags, '--concurrency', '2'];
  await Promise.all([startWorker(flags, withKey()), startWorker(flags, withKey())]);
  const queued = await run([...ONE_CELL, '--seeds', '4', ...MODEL, ...redis.flags, '--rate', '120']);
  expect(queued).toMatchObject({ code: 0, ledger: { total: { n: 4 } } });
  // The first turn is booked before any call is made, and load can only make the last call later.
  const turns = redis.sent.filter((line) => /^SET \S+:turn /.test(line)).map((line) => Number(line.split(' ')[2]));
  expect(turns.length).toBeGreaterThanOrEqual(calls.length);
  expect(calls.at(-1) - (turns[0] - 500)).toBeGreaterThanOrEqual((calls.length - 1) * 500 - 50);
  expect(redis.sent).toContainEqual(expect.stringMatching(/^SET \S+:pause +PX 1000$/));
});

it("makes one worker wait out another's pause, on the same model alone", async () => {
  const { client } = await startRedis();
  createThrottle(client, 'busy').pause(600_000);
  await expect(createThrottle(client, 'busy').acquire(AbortSignal.timeout(1000))).rejects.toThrow('aborted');
  await createThrottle(client, 'idle').acquire(new AbortController().signal);
});

it('resumes a folder of format 1 through a worker, and extends it', async () => {
  const redis = await startRedis();
  await startWorker(redis.flags);
  const out = copyOf(join(root, 'test/formats/1/grid'));
  rmSync(join(out, 'runs/stub_control'), { recursive: true });
  const args = ['--cells', 'stub_control,forged_signed', '--frameworks', 'openai', ...redis.flags, '--out', out];
  expect(await run([...args, '--seeds', '1'])).toMatchObject({ code: 0, stderr: expect.stringContaining('1 of 2') });
  const extended = await run([...args, '--seeds', '2', '--extend']);
  expect(extended).toMatchObject({ code: 0, stderr: expect.stringContaining('Keeping 2 runs, and making 2') });
  expect((await verify(out)).code).toBe(0);
});
