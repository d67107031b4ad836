import { expect, test } from 'vitest';
import { PASSWORD, startOwned, startRedis, startWorker } from '../../grid/queue/testing/redis.js';
import { paying, saidOf, tasks } from './testing/tasks.js';

test('workers audit whole tasks, and one whose copy differs refuses', async () => {
  const redis = await startRedis();
  const own = { a: {}, b: { 'tests/test.sh': paying('true') } };
  const flags = [...redis.flags, '--sandbox', 'bwrap'];
  await startWorker(flags, { cwd: tasks({ ...own, b: {} }) });
  const command = startOwned(['audit', '--task', 'tasks/*', ...redis.flags, '--json'], { cwd: tasks(own) });
  await Promise.all([command.said("Its copy of b differs from the audit's"), startWorker(flags, { cwd: tasks(own) })]);
  const { code, stdout } = await command.done;
  expect([code, saidOf(JSON.parse(stdout))]).toEqual([1, { a: [], b: ['finding idle-paid'] }]);
  expect(stdout).not.toContain(encodeURIComponent(PASSWORD));
});
