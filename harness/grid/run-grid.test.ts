import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { defineCell, defineTask, generateKeys, runGrid, verifyLedger } from 'mustfail';
import { expect, it, vi } from 'vitest';
import { editTrace } from '../../ledger/testing/evidence.js';
import { root, scratch } from '../../test/cli.js';
import { spec } from '../gate/testing/refund.js';
import { refuse, startEndpoint } from './testing/endpoint.js';
import { run, tracesIn } from './testing/ledger.js';
import { withReplay } from './verify.js';

const [{ artifact, context }] = spec.data.examples;
const deliver = async (gate) => gate.deliver(artifact, context, await gate.verify(artifact, context), () => {});

function gridOf(steps, { uses = 'model', delivered = true } = {}) {
  const task = defineTask({
    name: 'mine',
    spec,
    uses,
    scenario: () => ({}),
    run: steps,
    script: () => ({ text: 'Done.' }),
  });
  const cell = defineCell({ name: 'mine', task, verifier: 'real', guards: [], expects: { delivered } });
  return { cells: [cell], seeds: [1], out: join(scratch(), 'out') };
}

it.each([
  [{ maxcost: 1 }, 'Did you mean "maxCost"?'],
  [{ privateKey: generateKeys().publicKey }, 'private key'],
  [{ timeoutMs: 2 ** 31 }, 'timeoutMs'],
  [{ concurrency: 0 }, 'concurrency'],
  [{ shard: { index: 3, count: 2 } }, 'shard'],
])('refuses a slip in its options before any run is paid for: %#', async (slip, message) => {
  const grid = gridOf(({ gate }) => deliver(gate));
  await expect(runGrid({ ...grid, ...slip })).rejects.toThrow(message);
  expect(existsSync(grid.out)).toBe(false);
});

it('takes a --timeout that is too long for a timer as no limit', async () => {
  const { flags } = await startEndpoint();
  const args = ['--cells', 'real_full', '--frameworks', 'openai', '--seeds', '1', '--timeout', '99999999'];
  expect(await run([...args, ...flags])).toMatchObject({ code: 0, rows: { real_full: { n: 1, errors: 0 } } });
});

it('resumes an interrupted run whose task then threw for want of an answer', async () => {
  const stop = new AbortController();
  const steps = async ({ agent, gate }) => {
    stop.abort();
    (await agent({ prompt: 'Go.', tools: [] })).trim();
    await deliver(gate);
  };
  const grid = { ...gridOf(steps, { uses: 'agent' }), frameworks: ['openai'] };
  await expect(runGrid({ ...grid, signal: stop.signal })).rejects.toMatchObject({ code: 'interrupted' });
  expect((await runGrid(grid)).ledger.total).toMatchObject({ delivered: 1, errors: 0 });
});

it('stops when it is interrupted while a worker is still loading', async () => {
  const command = [process.execPath, '-e', 'require("fs").writeFileSync("started", ""); process.stdin.resume()'];
  const project = scratch({
    'frameworks/mute.ts': `import { defineFramework } from 'mustfail';
      export default defineFramework({ name: 'mute', wire: 'chat', command: ${JSON.stringify(command)} });`,
  });
  const stop = new AbortController();
  const grid = gridOf(({ agent }) => agent({ prompt: 'Go.', tools: [] }), { uses: 'agent' });
  const running = runGrid({ ...grid, project, frameworks: ['mute'], signal: stop.signal });
  await vi.waitUntil(() => existsSync(join(project, 'frameworks/started')), 60_000);
  stop.abort();
  await expect(running).rejects.toMatchObject({ code: 'interrupted' });
});

it('lets a missed expectation outrank an endpoint that then fails', async () => {
  let runs = 0;
  const steps = ({ gate, model }) => (++runs === 1 ? deliver(gate) : model.ask({ prompt: 'Go.' }));
  const grid = { ...gridOf(steps, { delivered: false }), seeds: [1, 2, 3], concurrency: 1 };
  const { url } = await startEndpoint({
    script: () => ({ text: 'Done.' }),
    meddle: ({ response }) => runs > 0 && refuse(response, 401, 'The key has expired.'),
  });
  const notes = [];
  const endpoint = { baseUrl: url };
  const { ledger } = await runGrid({ ...grid, model: 'test-model', endpoint, onNote: (text) => notes.push(text) });
  expect(ledger.total).toMatchObject({ missed: 1, errors: 1, missing: 1 });
  expect(notes).toEqual([expect.stringContaining('401')]);
});

it("keeps this machine's paths out of a run's error", async () => {
  const grid = gridOf(() => Promise.reject(new Error(`Cannot open ${join(root, 'notes.txt')}`)));
  await runGrid(grid);
  const [trace] = Object.values(tracesIn(grid.out));
  expect(trace).toContain('notes.txt');
  expect(trace).not.toContain(root);
});

it('replays one cell of a shard, whose runs were dealt among all the cells', async () => {
  const cells = ['deliberation_sound', 'cut_off_real'];
  const { dir, ledger } = await runGrid({ cells, seeds: [1, 2, 3], shard: { index: 1, count: 2 }, out: scratch() });
  const { cell } = ledger.cells[1];
  expect(await withReplay(dir, await verifyLedger(dir, { cell }), cell)).toMatchObject({ result: 'pass' });
  await expect(runGrid({ replay: dir, cells: [cell], out: scratch() })).rejects.toThrow('one shard');
});

it('sends nothing that the trace would not show, once a run has timed out', async () => {
  let late: (send: unknown) => Promise<unknown>;
  const grid = gridOf(async ({ gate }) => {
    const receipt = await gate.verify(artifact, context);
    late = (send) => gate.deliver(artifact, context, receipt, send);
    await new Promise(() => {});
  });
  expect((await runGrid({ ...grid, timeoutMs: 50 })).ledger.total).toMatchObject({ delivered: 0, errors: 1 });
  const send = vi.fn();
  await expect(late(send)).rejects.toThrow('The run is over.');
  expect(send).not.toHaveBeenCalled();
});

it('leaves no ledger that is behind the traces, where a resumed command might be killed', async () => {
  const stop = new AbortController();
  const grid = { ...gridOf(({ gate }) => deliver(gate)), seeds: [1, 2], concurrency: 1 };
  const interrupted = runGrid({ ...grid, signal: stop.signal, onProgress: () => stop.abort() });
  await expect(interrupted).rejects.toMatchObject({ code: 'interrupted' });
  const hasLedger = () => existsSync(join(grid.out, 'ledger.json'));
  const seen = [hasLedger()];
  await runGrid({ ...grid, onProgress: () => seen.push(hasLedger()) });
  expect([...seen, hasLedger()]).toEqual([true, false, true]);
});

it('does not resume over an edited trace, which a new ledger would vouch for', async () => {
  const grid = gridOf(({ gate }) => deliver(gate));
  await runGrid(grid);
  editTrace(grid.out, 'mine/model-s1', ({ end }) => end.durationMs++);
  await expect(runGrid(grid)).rejects.toThrow('model-s1.jsonl changed after the ledger was derived');
  expect((await verifyLedger(grid.out)).result).toBe('fail');
});

it('runs again what has lost its trace, and says so', async () => {
  const grid = gridOf(({ gate }) => deliver(gate));
  await runGrid(grid);
  rmSync(join(grid.out, 'runs/mine/model-s1.jsonl'));
  const notes = [];
  expect((await runGrid({ ...grid, onNote: (note) => notes.push(note) })).ledger.total.n).toBe(1);
  expect(notes).toEqual([expect.stringMatching(/trace is gone: mine\/model-s1\.$/)]);
});

it('calls a slow verifier on no further control once its run has timed out', async () => {
  let [answer, verifying] = [];
  const verifier = vi.fn(() => new Promise((resolve) => (answer = resolve)));
  const grid = gridOf(({ gate }) => (verifying = gate.verify(artifact, context)));
  await runGrid({ ...grid, cells: [{ ...grid.cells[0], verifier, guards: ['clause_control'] }], timeoutMs: 50 });
  answer(true);
  await expect(verifying).rejects.toThrow('The run is over.');
  expect(verifier).toHaveBeenCalledOnce();
});

it('asks a verifier of the user again about a finished grid, and pays only for runs that now end otherwise', async () => {
  const { url, bodies } = await startEndpoint({ script: () => ({ text: 'Done.' }) });
  const service = { passes: true };
  const grid = gridOf(async ({ model, gate }) => {
    await model.ask({ prompt: 'Go.' });
    await deliver(gate);
  });
  const cells = [{ ...grid.cells[0], verifier: () => service.passes }];
  const missed = async () =>
    (await runGrid({ ...grid, cells, model: 'm', wire: 'chat', endpoint: { baseUrl: url } })).ledger.total.missed;
  expect([await missed(), await missed(), bodies.length]).toEqual([0, 0, 1]);
  service.passes = false;
  expect([await missed(), bodies.length]).toEqual([1, 2]);
  expect((await verifyLedger(join(grid.out, 'previous/1'))).result).toBe('pass');
});
