import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { readAttempts } from '../../ledger/folder.js';
import { scratch } from '../../test/cli.js';
import { makePlan, prepareGrid } from './1-plan.js';
import { createLocalExecutor } from './4-attempt.js';
import { carryOut } from './run-grid.js';

const {
  plan: base,
  cells: [model],
} = await prepareGrid({ cells: ['deliberation_sound'], seeds: [1, 2, 3] });

/** A kind of run that the engine has never seen: `second` builds on `first`, which is slower. */
async function run(options, { fails = false, description = '' } = {}) {
  const made = [];
  const cell = (name, more) => ({
    ...model,
    planned: { ...model.planned, name, ...more },
    async perform({ run, basis }) {
      if (name === 'first') await sleep(5);
      made.push(`${name}${run.seed}`);
      const result = fails ? { ending: 'worker_died', message: 'Gone.' } : { ending: 'answered', answer: null };
      return { result, scenario: { on: basis.map(({ start }) => `${start.cell}${start.seed}`) } };
    },
  });
  const cells = [cell('first', { description }), cell('second', { after: ['first'] })];
  const { name, prices, seeds, maxTurns } = base;
  const plan = makePlan(cells, [], { name, model: base.model, prices, seeds, maxTurns, shard: options.shard });
  const grid = { plan, cells, frameworks: [] };
  const { ledger } = await carryOut(grid, options, (plan) => createLocalExecutor({ ...grid, plan }, options));
  return { ledger, made: [...new Set(made)].sort().join(' ') };
}

it('hands a run the trace that it builds on, and keeps the two in one shard', async () => {
  const out = scratch();
  expect((await run({ out, shard: { index: 2, count: 2 } })).made).toBe('first2 second2');
  const [{ start }] = readAttempts(out, { cell: 'second', framework: null, seed: 2 });
  expect(start.scenario).toEqual({ on: ['first2'] });
});

it('leaves a run missing until its basis has ended, and makes it again when its basis changes', async () => {
  const out = scratch();
  expect(await run({ out }, { fails: true })).toMatchObject({
    made: 'first1 first2 first3',
    ledger: { total: { missing: 3 } },
  });
  const all = 'first1 first2 first3 second1 second2 second3';
  expect((await run({ out })).made).toBe(all);
  expect((await run({ out, extend: true }, { description: 'Edited.' })).made).toBe(all);
});
