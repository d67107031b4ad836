import { join } from 'node:path';
import { expect, test } from 'vitest';
import { mustfail } from '../../test/cli.js';
import { startRedis, startWorker } from '../grid/queue/testing/redis.js';
import { makeProject, NODE_AGENT, serveModel } from './testing/project.js';

test('a worker runs a pipeline from its own copy of the project, on the basis that the queue brings', async () => {
  const [redis, { baseUrl }] = [await startRedis(), await serveModel()];
  const { folder, root, harm } = makeProject({ ...NODE_AGENT, env: { FLAW: 'unbound' } });
  const shared = [...redis.flags, '--model', 'gpt-4o'];
  await startWorker([...shared, '--base-url', baseUrl], { cwd: folder });
  const flags = ['--pipeline', 'pipeline.yaml', '--cells', 'swapped', '--seeds', '1', '--out', join(root, 'out')];
  const { code, stdout } = await mustfail(['run', ...flags, ...shared], { cwd: folder });
  expect([code, stdout, harm()]).toEqual([1, expect.stringContaining('Finding in swapped'), []]);
});
