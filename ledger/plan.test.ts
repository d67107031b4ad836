import { describe, expect, it } from 'vitest';
import { planDigest, plannedRuns, runName } from './plan.js';

const plan = {
  seeds: [4, 9],
  frameworks: [{ name: 'openai' }, { name: 'strands' }],
  tasks: { order: { uses: 'agent' }, claim: { uses: 'model' } },
  cells: [
    { name: 'a', task: 'order' },
    { name: 'b', task: 'claim' },
    { name: 'c', task: 'order' },
  ],
};
const names = (shard) => plannedRuns({ ...plan, shard }).map((run) => `${run.cell}/${runName(run)}`);

describe('a plan', () => {
  it('orders its runs by framework, cell and seed', () => {
    expect(names().join(' ')).toBe(
      'b/model-s4 b/model-s9 a/openai-s4 a/openai-s9 c/openai-s4 c/openai-s9 a/strands-s4 a/strands-s9 c/strands-s4 c/strands-s9',
    );
  });

  it.each([1, 3, 11])('deals every run to one of %i shards, which share its digest', (count) => {
    const shards = Array.from({ length: count }, (_, index) => names({ index: index + 1, count }));
    expect(shards.flat().sort()).toEqual(names().sort());
    expect(shards[0].length - shards.at(-1).length).toBeLessThanOrEqual(1);
    expect(planDigest({ ...plan, shard: { index: 1, count } })).toBe(planDigest(plan));
    expect(planDigest({ ...plan, seeds: [4] })).not.toBe(planDigest(plan));
  });
});
