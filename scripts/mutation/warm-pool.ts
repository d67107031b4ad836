import { EventEmitter } from 'node:events';
import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Plugin } from 'vitest/config';
import { type PoolOptions, type PoolWorker, ThreadsPoolWorker, type WorkerRequest } from 'vitest/node';

/**
 * Stryker switches mutants with a global, so one thread can serve them all, and loads the project once.
 * Test files and their fixtures are still evaluated afresh: the engine's caches are keyed by the specs in them.
 */
export function warmPool(): Plugin {
  let worker: PoolWorker | undefined;
  return {
    name: 'warm-pool',
    configureVitest({ project }) {
      project.config.pool = 'warm';
      project.config.poolRunner = { name: 'warm', createPoolWorker: (options) => (worker ??= keptWorker(options)) };
    },
  };
}

function keptWorker(options: PoolOptions): PoolWorker {
  const thread = new ThreadsPoolWorker(options);
  const events = new EventEmitter();
  const answer = (type: string): unknown => events.emit('message', { __vitest_worker_response__: true, type });
  const invalidates = fixtures();
  let started = false;
  return {
    name: 'warm',
    on: (event, listener) => events.on(event, listener),
    off: (event, listener) => events.off(event, listener),
    deserialize: (data) => data,
    async start() {
      events.removeAllListeners();
      if (started) return;
      await thread.start();
      for (const event of ['message', 'error', 'exit']) thread.on(event, (data) => events.emit(event, data));
    },
    async stop() {},
    send(message: WorkerRequest) {
      if (message.type === 'stop') return answer('stopped');
      if (message.type === 'start' && started) return answer('started');
      started = true;
      if (message.type !== 'run') return thread.send(message);
      // The config names the tests that cover this mutant.
      const context = { ...message.context, invalidates, config: options.project.serializedConfig };
      return thread.send({ ...message, context });
    },
  };
}

function fixtures(): string[] {
  const area = String(process.env.MUTATION_AREA);
  const names = readdirSync(area, { recursive: true, encoding: 'utf8' });
  return names.filter((name) => name.includes('testing/')).map((name) => resolve(area, name));
}
