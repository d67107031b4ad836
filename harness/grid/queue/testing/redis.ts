import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { Redis } from 'ioredis';
import { onTestFinished, vi } from 'vitest';
import { scratch, start } from '../../../../test/cli.js';

export const PASSWORD = 'open/sesame-4711';

export const until = (condition) => vi.waitUntil(condition, { timeout: 100_000, interval: 50 });

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/** A Redis of the test's own, with a password. `sent` gathers every command that it is sent. */
export async function startRedis(port) {
  port ??= await freePort();
  const flags = ['--port', port, '--bind', '127.0.0.1', '--save', '', '--requirepass', PASSWORD];
  const server = spawn('redis-server', flags, { cwd: scratch() });
  const ended = once(server, 'exit');
  let log = '';
  server.stdout.on('data', (chunk) => {
    log += chunk;
  });
  await Promise.race([ended, until(() => log.includes('Ready to accept'))]);
  const client = new Redis({ host: '127.0.0.1', port, password: PASSWORD, retryStrategy: () => null });
  const monitor = await client.monitor();
  const sent = [];
  monitor.on('monitor', (_time, args) => sent.push(args.join(' ')));
  const stop = async () => {
    for (const connection of [client, monitor]) connection.disconnect();
    server.kill('SIGKILL');
    await ended;
  };
  onTestFinished(stop);
  const url = `redis://:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`;
  return { port, url, client, sent, stop, flags: ['--queue', url] };
}

/** As `start`, for a command that must not outlive its test. */
export function startOwned(args, options) {
  const started = start(args, options);
  onTestFinished(() => void started.child.kill('SIGKILL'));
  return { ...started, said: (text) => until(() => started.output.stderr.includes(text)) };
}

export async function startWorker(args, options) {
  const worker = startOwned(['worker', ...args], options);
  await worker.said('is ready');
  return worker;
}
