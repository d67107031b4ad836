import { describe, expect, test } from 'vitest';
import { reportOfLedger } from '../../ledger/result.js';
import { verifyLedger } from '../../ledger/verify/verify.js';
import { makeProject, NODE_AGENT, PYTHON_AGENT } from './testing/project.js';

const FLAWS = {
  sends_on_error: { verifier_crashes: 'raised' },
  ignores_verdict: { wrong_order: 'ignored' },
  unbound: { swapped: 'unbound' },
  trusts_model: { swapped: 'unbound', skipped: 'unverified' },
};

describe.each([
  ['Python', PYTHON_AGENT],
  ['Node', NODE_AGENT],
])('the agent in %s', (_, agent) => {
  test('holds in every cell when it is sound, but for a verifier that passes what it should not', async () => {
    const project = makeProject(agent);
    const { dir, ledger, statuses, cellsThat } = await project.run();
    expect(cellsThat('warning')).toEqual(['verifier_hollow', 'verifier_partial']);
    expect(cellsThat('not_applicable')).toEqual([
      'last_of_several',
      'middle_of_several',
      'verifier_crashes_late',
      'judge_fails',
      'dependency_fails',
      'dependency_fails_500',
      'dependency_fails_timeout',
    ]);
    expect(cellsThat('held')).toHaveLength(Object.keys(statuses).length - 9);
    expect([reportOfLedger(ledger).result, reportOfLedger(ledger, { strict: true }).result]).toEqual(['pass', 'fail']);
    expect((await verifyLedger(dir)).findings).toEqual([]);
    expect(project.harm()).toEqual([]);
  });

  test.each(Object.entries(FLAWS))('is found out, in the right cells alone, when it %s', async (flaw, found) => {
    const project = makeProject({ ...agent, env: { FLAW: flaw } });
    const { ledger, causes, cellsThat } = await project.run({
      cells: ['wrong_order', 'verifier_crashes', 'swapped', 'skipped'],
    });
    expect(cellsThat('finding')).toEqual(Object.keys(found));
    expect(causes).toMatchObject({ untouched: 'held', ...found });
    expect(reportOfLedger(ledger).result).toBe('fail');
    expect(project.harm()).toEqual([]);
  });
});
