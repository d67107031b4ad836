import { appendFileSync, cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, vi } from 'vitest';
import { figureDifferences } from '../../ledger/differences.js';
import { readPlan } from '../../ledger/folder.js';
import { copyOf, editText, findingsOf, reseal } from '../../ledger/testing/evidence.js';
import { verifyLedger } from '../../ledger/verify/verify.js';
import { root, scratch } from '../../test/cli.js';
import { spec } from '../gate/testing/refund.js';
import { diffGrids } from '../report/grid/diff.js';
import { defineCell, defineTask } from './definitions.js';
import { mergeFolders } from './merge.js';
import { runGrid } from './run-grid.js';
import { tracesIn } from './testing/ledger.js';

vi.mock('node:fs', async (original) => {
  const fs = await original();
  return { ...fs, renameSync: vi.fn(fs.renameSync) };
});

const [{ artifact, context }] = spec.data.examples;
const task = defineTask({
  name: 'mine',
  spec,
  uses: 'model',
  scenario: () => ({}),
  run: async ({ gate }) => gate.deliver(artifact, context, await gate.verify(artifact, context), () => {}),
  script: () => ({}),
});
const cell = (name, verifier = 'real') =>
  defineCell({ name, task, verifier, guards: [], expects: { delivered: true } });
const [a, b, c, otherB] = [cell('a'), cell('b'), cell('c'), cell('b', () => false)];

/** One command, with the runs that it made and what it said. */
async function command(out, cells, seeds, options = {}) {
  const [made, notes] = [[], []];
  const onProgress = ({ trace: { start } }) => made.push(`${start.cell}${start.seed}`);
  const { ledger } = await runGrid({ out, cells, seeds, onProgress, onNote: (note) => notes.push(note), ...options });
  return { ledger, made: made.sort().join(' '), notes: notes.join('\n') };
}
const extend = (out, cells, seeds, options) => command(out, cells, seeds, { extend: true, ...options });
async function begun(cells = [a, b], seeds = [1, 2], options = {}) {
  const out = scratch();
  await command(out, cells, seeds, options);
  return out;
}
const textsUnder = (dir) =>
  readdirSync(dir, { recursive: true })
    .filter((path) => path.endsWith('.jsonl'))
    .map((path) => readFileSync(join(dir, path), 'utf8'));

it('makes six runs to take 2 cells × 3 seeds to 3 × 4, and gives the figures of a fresh folder', async () => {
  const out = await begun([a, b], [1, 2, 3]);
  const before = tracesIn(out);
  const refused = command(out, [a, b, c], [1, 2, 3, 4]);
  await expect(refused).rejects.toThrow(/differs in: seeds: 4 added; cells: c added\)\. Give --extend/);

  const { ledger, made, notes } = await extend(out, [a, b, c], [1, 2, 3, 4]);
  expect(made).toBe('a4 b4 c1 c2 c3 c4');
  expect(notes).toContain('Keeping 6 runs, and making 6: 6 new and 0 again.');
  expect(tracesIn(out)).toMatchObject(before);
  const fresh = (await command(scratch(), [a, b, c], [1, 2, 3, 4])).ledger;
  expect([figureDifferences(fresh, ledger), ledger.plan]).toEqual([[], fresh.plan]);
  expect((await verifyLedger(out)).result).toBe('pass');
});

it('makes a changed cell again, sets its old runs aside, and takes them back when the change is undone', async () => {
  const out = await begun();
  const before = tracesIn(out);
  const changed = await extend(out, [a, otherB], [1, 2]);
  expect(changed).toMatchObject({ made: 'b1 b2', ledger: { total: { missed: 2 } } });
  expect(changed.notes).toMatch(/cells: b changed.*0 new and 2 again.*Set aside 2 runs/s);
  expect(textsUnder(join(out, 'earlier'))).toEqual([before['b/model-s1.jsonl'], before['b/model-s2.jsonl']]);
  const [earlier] = readdirSync(join(out, 'earlier'));
  expect((await diffGrids(join(out, 'earlier', earlier), out)).data.cells).toMatchObject([{ cell: 'b' }]);

  expect((await extend(out, [a], [1])).made).toBe('');
  expect((await extend(out, [a, b], [1, 2])).made).toBe('');
  expect(tracesIn(out)).toEqual(before);
  expect([textsUnder(out).length, await findingsOf(out)]).toEqual([6, '']);
});

it('loses and repeats nothing, at whichever step it is stopped', async () => {
  const first = await begun();
  const { renameSync: rename } = await vi.importActual('node:fs');
  let step = 0;
  for (let stopped = true; stopped; step++) {
    const out = copyOf(first);
    let left = step;
    vi.mocked(renameSync).mockImplementation((from, to) => {
      if (left-- <= 0) throw new Error('Killed.');
      rename(from, to);
    });
    stopped = await extend(out, [a, otherB], [1, 2, 3]).then(
      () => false,
      () => true,
    );
    vi.mocked(renameSync).mockImplementation(rename);
    const hasNewPlan = readPlan(out).seeds.length === 3;
    const { ledger, made } = await command(out, [a, otherB], [1, 2, 3], { extend: !hasNewPlan });
    expect(ledger.cells.map(({ n, delivered }) => [n, delivered]).join(' ')).toBe('3,3 3,0');
    expect(made).not.toMatch(/a[12]/);
    expect(textsUnder(out)).toEqual(expect.arrayContaining(textsUnder(first)));
    expect([textsUnder(out).length, await findingsOf(out)]).toEqual([8, '']);
  }
  expect(step).toBeGreaterThan(10);
});

it('refuses another model, and leaves the folder as it was', async () => {
  const out = await begun();
  editText(join(out, 'plan.json'), (text) => text.replace('"name": "scripted"', '"name": "dear"'));
  await expect(extend(out, [a, b], [1, 2])).rejects.toThrow(/model: name changed.*--extend cannot add/);
  expect(readdirSync(out)).toEqual(['ledger.json', 'ledger.md', 'plan.json', 'runs']);
});

it('does not let an edited trace into a new ledger, kept or taken back', async () => {
  const out = await begun();
  const edited = copyOf(out);
  appendFileSync(join(edited, 'runs/a/model-s1.jsonl'), '\n');
  await expect(extend(edited, [a, b], [1, 2, 3])).rejects.toThrow('changed after the ledger was derived');

  await extend(out, [a], [1, 2]);
  const [earlier] = readdirSync(join(out, 'earlier'));
  appendFileSync(join(out, 'earlier', earlier, 'runs/b/model-s1.jsonl'), '\n');
  await expect(extend(out, [a, b], [1, 2])).rejects.toThrow('changed after it was set aside');
});

it("finds an old run in the place of a changed cell's, and a kept run whose plan is lost", async () => {
  const out = await begun();
  await extend(out, [a, otherB], [1, 2]);
  const [earlier] = readdirSync(join(out, 'earlier'));
  cpSync(join(out, 'earlier', earlier, 'runs/b'), join(out, 'runs/b'), { recursive: true });
  await reseal(out);
  expect(await findingsOf(out)).toMatch(/^b\/model-s1: .*this run had other inputs/);

  rmSync(join(out, 'earlier'), { recursive: true });
  expect(await findingsOf(out)).toMatch(/^a\/model-s1: .*another plan/);
  await expect(extend(out, [a], [1])).rejects.toThrow('a plan that the folder does not hold');
});

it('merges shards that were extended', async () => {
  const shards = [];
  for (const index of [1, 2]) {
    const shard = { index, count: 2 };
    shards.push(await begun([a, b], [1, 2], { shard }));
    expect((await extend(shards.at(-1), [a, b, c], [1, 2], { shard })).made).toBe(`c${index}`);
  }
  const { dir } = await mergeFolders(shards, { out: scratch(), onNote: () => {} });
  expect(await verifyLedger(dir)).toMatchObject({ result: 'pass', ledger: { total: { n: 6 } } });
});

it('resumes a folder of format 1 under its own plan, and extends it', async () => {
  const out = copyOf(join(root, 'test/formats/1/grid'));
  const plan = readPlan(out);
  const cells = plan.cells.map(({ name }) => name);
  const frameworks = plan.frameworks.map(({ name }) => name);
  rmSync(join(out, 'runs', cells[0]), { recursive: true });
  expect((await command(out, cells, plan.seeds, { frameworks })).made).toBe(`${cells[0]}1`);
  expect([readPlan(out), existsSync(join(out, 'earlier')), await findingsOf(out)]).toEqual([plan, false, '']);

  const { made } = await extend(out, [...cells, a], plan.seeds, { frameworks });
  expect([made, readPlan(out).format, await findingsOf(out)]).toEqual(['a1', 3, '']);
});
