import { beforeAll, expect, it } from 'vitest';
import { mustfail, root } from '../../../test/cli.js';
import { prepareGrid } from '../1-plan.js';
import { createAccept } from './worker.js';

let accept;
let plan;
beforeAll(async () => {
  accept = await createAccept(root, 'own-model');
  ({ plan } = await prepareGrid({
    project: root,
    grid: 'core',
    frameworks: ['openai'],
    shard: { index: 1, count: 2 },
  }));
});

it('takes a plan that it would have made itself', async () => {
  expect((await accept(plan)).cells.map(({ planned }) => planned)).toEqual(plan.cells);
});

it.each([
  [(plan) => Object.assign(plan, { mustfail: '9.0.0', format: 2 }), 'and the plan has 9.0.0'],
  [(plan) => Object.assign(plan.model, { name: 'dear', scripted: false }), 'It serves model "own-model"'],
  [(plan) => Object.assign(plan.cells[0], { name: 'theirs' }), 'It has no cell "theirs"'],
  [(plan) => Object.assign(plan.cells[3].sources, { verifier: '0'.repeat(64) }), 'cell stub_control differs'],
  [(plan) => Object.assign(plan.frameworks[0].versions, { openai: '1.0.0' }), /has openai \S+ and the plan has 1.0.0/],
  [(plan) => Object.assign(plan.frameworks[0], { name: 'theirs' }), 'framework "theirs"'],
  [(plan) => Object.assign(plan, { seeds: 'all' }), 'not a valid plan'],
])('refuses a plan that differs, and says how: %#', async (change, reason) => {
  const other = structuredClone(plan);
  change(other);
  await expect(accept(other)).rejects.toThrow(reason);
});

it.each([
  [['run', '--queue', 'redis://:sesame/9@127.0.0.1'], 'not a Redis address'],
  [['worker', '--queue', 'sesame@127.0.0.1'], 'not a Redis address'],
  [['run', '--queue', 'sesame', '--base-url', 'http://127.0.0.1'], 'Give --base-url to "mustfail worker"'],
  [['run', '--rate', '60'], 'Give --queue too'],
])('refuses %j without repeating the address', async (args, message) => {
  const { code, stderr } = await mustfail([...args, '--debug']);
  expect({ code, stderr }).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(stderr).not.toContain('sesame');
});
