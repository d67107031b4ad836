// A pipeline is a grid like any other, so all that a grid can do must work on it.
import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { figureDifferences } from '../../ledger/differences.js';
import { readAttempts } from '../../ledger/folder.js';
import { readReply } from '../../recorder/read.js';
import { builtFile } from '../base/package.js';
import { mergeFolders } from '../grid/merge.js';
import { GOOD, makeProject, NODE_AGENT, NODE_PARTS, oneFile, serveModel } from './testing/project.js';

const mustfail = (cwd: string, ...args: string[]) =>
  new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    const env = { PATH: process.env.PATH };
    execFile('node', [builtFile('harness/cli/main.js'), ...args], { cwd, env }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout: stdout.replace(/\s+/g, ' '), stderr }),
    );
  });

const cells = ['verifier_crashes'];
const flawed = { ...NODE_AGENT, env: { FLAW: 'sends_on_error' } };

test('a trace marks what was replayed and changed, keeps the original, and pays only for live calls', async () => {
  const { baseUrl, exchanges } = await serveModel();
  const { dir, ledger } = await makeProject(flawed).run({ cells, endpoint: { baseUrl } });
  const [trace] = readAttempts(dir, { cell: 'verifier_crashes', framework: 'main', seed: 1 });
  const [first] = trace.events.filter((event) => event.type === 'exchange');
  const drafts = [first.original, first.response].map(
    (response) => JSON.parse(readReply({ ...first, response }).toolCalls[0].arguments).text,
  );
  expect([first.reused, ...drafts]).toEqual([true, GOOD, trace.start.scenario.draft.wrong]);
  expect(ledger.total).toMatchObject({
    calls: exchanges.length,
    shippedWrong: 1,
    checkRan: 2,
    bytesBound: 2,
    claimsVerified: 2,
  });
});

test('shards merge to the figures of one grid, and a folder extends by a scenario without repeating a run', async () => {
  const project = makeProject({
    ...flawed,
    command: undefined,
    scenarios: ['a', 'b'].map((name) => ({ name, command: NODE_AGENT.command })),
  });
  const { baseUrl, exchanges } = await serveModel();
  const options = { cells, endpoint: { baseUrl } };
  const shards = [
    await project.run({ ...options, shard: { index: 1, count: 2 } }),
    await project.run({ ...options, shard: { index: 2, count: 2 } }),
  ];
  const merged = await mergeFolders(
    shards.map(({ dir }) => dir),
    { out: join(project.root, 'merged'), onNote() {} },
  );
  const half = await project.run({ ...options, frameworks: ['a'] });
  const whole = await project.run({ ...options, out: half.dir, extend: true });
  expect(figureDifferences(merged.ledger, whole.ledger)).toEqual([]);
  expect(exchanges).toHaveLength(2 * whole.ledger.total.calls);
});

test('--max-cost stops the grid, and the same command resumes it', async () => {
  const project = makeProject(flawed);
  const stopped = await project.run({ cells, maxCost: 1e-9 });
  expect(stopped.statuses).toEqual({ untouched: 'held', verifier_crashes: 'inconclusive' });
  expect((await project.run({ cells, out: stopped.dir })).statuses.verifier_crashes).toBe('finding');
});

test('a finished pipeline runs again, and an unfinished one does if a setting has changed', async () => {
  const { draft, check, send } = NODE_PARTS;
  const agent = `${draft}${check}${send}
    const text = await draft();
    if (check(text) || process.env.ENFORCE === 'no') send(text);`;
  const { run } = oneFile('main.mjs', agent);
  onTestFinished(() => vi.unstubAllEnvs());
  const notes = [];
  const options = { cells: ['wrong'], onNote: (note) => notes.push(note) };
  const first = await run(options);
  vi.stubEnv('ENFORCE', 'no');
  const second = await run({ ...options, out: first.dir });
  expect([first, second].map(({ cellsThat }) => cellsThat('finding').length > 0)).toEqual([false, true]);

  const { dir } = await run({ ...options, maxCost: 1e-9 });
  vi.stubEnv('ENFORCE', 'yes');
  await run({ ...options, out: dir });
  expect(notes.filter((note) => /again\./.test(note)).join()).toMatch(
    /had finished.*settings or variables.*Making 1 run/,
  );
});

test('verify replays with no key, and notices an edited trace and an edited program', async () => {
  const { run, folder, write } = makeProject(flawed);
  const { dir } = await run({ cells });
  expect(await mustfail(folder, 'verify', dir, '--replay', '--sources')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Replayed 2 runs'),
  });
  write('model.cjs', `${readFileSync(join(folder, 'model.cjs'), 'utf8')}// edited`);
  expect(await mustfail(folder, 'verify', dir, '--sources')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('model.cjs has changed'),
  });
  const trace = join(dir, 'runs/verifier_crashes/main-s1.jsonl');
  writeFileSync(trace, readFileSync(trace, 'utf8').replace(/.*"role":"sink".*\n/, ''));
  expect(await mustfail(folder, 'verify', dir)).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('has no call'),
  });
});

test('init --pipeline runs with no key, is reported in each format, and passes once it is mended', async () => {
  const folder = join(makeProject({}).root, 'new');
  mkdirSync(folder);
  await mustfail(folder, 'init', '--pipeline');
  const run = (out: string, ...flags: string[]) =>
    mustfail(
      folder,
      'run',
      '--pipeline',
      'pipeline.yaml',
      '--seeds',
      '1',
      '--cells',
      'verifier_crashes,verifier_hollow',
      '--out',
      out,
      ...flags,
    );
  const sentence = 'sent the wrong draft after checkReply raised';
  expect(await run('a')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(sentence),
    stderr: expect.stringContaining('Nothing leaves the program'),
  });
  for (const format of ['html', 'md', 'csv', 'xml']) {
    await mustfail(folder, 'report', 'a', '--out', `report.${format}`);
    expect(readFileSync(join(folder, `report.${format}`), 'utf8')).toContain(sentence);
  }
  const agent = join(folder, 'agent.mjs');
  writeFileSync(agent, readFileSync(agent, 'utf8').replace('approved = true', 'approved = false'));
  expect([(await run('b')).code, (await run('b', '--strict')).code]).toEqual([0, 1]);
  expect(await mustfail(folder, 'diff', 'a', 'b')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('verifier_crashes'),
  });
});
