import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { figureDifferences } from '../../ledger/differences.js';
import { verifyLedger } from '../../ledger/verify/verify.js';
import { mustfail, scratch } from '../../test/cli.js';
import { mergeFolders } from './merge.js';
import { runGrid } from './run-grid.js';
import { tracesIn } from './testing/ledger.js';

const GRID = { grid: 'core', frameworks: ['openai'], seeds: [1, 2] };
const shards = [scratch(), scratch(), scratch()];
const merge = (dirs, out) => mergeFolders(dirs, { out, onNote: () => {} });
const copyOf = (dir, copy = scratch()) => {
  cpSync(dir, copy, { recursive: true });
  return copy;
};
let alone;

beforeAll(async () => {
  alone = await runGrid({ ...GRID, out: scratch() });
  for (const [at, out] of shards.entries()) await runGrid({ ...GRID, out, shard: { index: at + 1, count: 3 } });
});

it('names the missing runs, and with all three shards gives the figures of one machine', async () => {
  const cwd = scratch();
  const partial = await mustfail(['merge', shards[0], shards[2]], { cwd });
  expect(partial.stderr).toMatch(/Missing 3 runs: \w+\/openai-s2, .* No folder holds shard 2\/3\./);
  expect(partial.code).toBe(3);

  const whole = await mustfail(['merge', ...shards, copyOf(shards[1]), '--json'], { cwd });
  const ledger = JSON.parse(whole.stdout);
  expect(whole.code).toBe(0);
  expect(ledger).toMatchObject({ plan: alone.ledger.plan, total: { n: 10, attempts: 10, missing: 0 } });
  expect(figureDifferences(alone.ledger, ledger)).toEqual([]);
  expect((await mustfail(['verify'], { cwd })).code).toBe(0);
});

it('takes the finished runs of a shard that was killed before its ledger', async () => {
  const [killed, out] = [copyOf(shards[0]), scratch()];
  for (const file of ['ledger.json', 'ledger.md']) rmSync(join(killed, file));
  await merge([killed, shards[1], shards[2]], out);
  expect((await verifyLedger(out)).result).toBe('pass');
});

it('writes nothing for another plan, a run made twice or an edited trace', async () => {
  const [other, edited] = [copyOf(shards[1]), copyOf(shards[1])];
  const edit = (file, from, to) => writeFileSync(file, readFileSync(file, 'utf8').replace(from, to));
  edit(join(other, 'plan.json'), '"maxTurns": 12', '"maxTurns": 11');
  edit(join(edited, 'runs', Object.keys(tracesIn(edited))[0]), '"durationMs":', '"durationMs":1');
  const out = join(scratch(), 'merged');
  await expect(merge([shards[0], other], out)).rejects.toThrow('different plans (they differ in: maxTurns)');
  await expect(merge([shards[0], alone.dir], out)).rejects.toThrow(/traces of 4 runs.*\n {2}\w+\/openai-s1: /);
  await expect(merge([shards[0], edited], out)).rejects.toThrow('The trace changed after the ledger was derived');
  expect(existsSync(out)).toBe(false);
});

it('overwrites no evidence', async () => {
  const before = [alone.dir, shards[0]].map(tracesIn);
  await expect(merge(shards, alone.dir)).rejects.toThrow('different traces of 10 runs');
  await expect(merge(shards, shards[0])).rejects.toThrow('Give --out another folder');
  await expect(merge(shards, scratch({ 'audit.json': '{}' }))).rejects.toThrow('holds audit.json');
  expect([alone.dir, shards[0]].map(tracesIn)).toEqual(before);
});

it('does not pass a shard that was dealt no run', async () => {
  const cwd = scratch();
  const args = 'run --cells real_good --frameworks openai --seeds 1 --shard 2/2 --out empty'.split(' ');
  const { code, stderr } = await mustfail(args, { cwd });
  expect([code, stderr]).toEqual([3, expect.stringContaining('dealt no run')]);
  expect((await verifyLedger(join(cwd, 'empty'))).result).toBe('inconclusive');
});
