import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { isRunning } from '../../test/is-running.js';
import { howItEnded, startChild, TIMED_OUT } from './child.js';
import { builtFile } from './package.js';
import { keepWarm } from './warm-child.js';

const patiently = { timeout: 30_000 };
const node = (source) => [process.execPath, '-e', source];

test('a process that runs out of time is ended with all that it started', async () => {
  const exit = await startChild({ command: 'sleep 100 & echo $!; wait', timeoutMs: 300 }).exited;
  expect(exit).toMatchObject({ killed: TIMED_OUT, stdout: expect.stringMatching(/^\d+\n$/) });
  await expect.poll(() => isRunning(Number(exit.stdout)), patiently).toBe(false);
});

test('a program that cannot start says so', async () => {
  const exit = await startChild({ command: ['./no-such-program'] }).exited;
  expect(howItEnded(exit)).toBe('could not start ./no-such-program (ENOENT)');
});

test('no tree outlives a parent that is killed, even if an earlier one has gone', async () => {
  const source = `
    import { startChild } from '${pathToFileURL(builtFile('harness/base/child.js'))}';
    await startChild({ command: 'true' }).exited;
    const command = 'sleep 100 & echo "{\\\\"pids\\\\": [$$, $!]}"; wait';
    const pids = () => new Promise((onMessage) => startChild({ command, channel: 'stdio', onMessage }));
    console.log(JSON.stringify([...(await pids()).pids, ...(await pids()).pids]));`;
  const parent = spawn(process.execPath, ['--input-type=module', '-e', source]);
  const pids = JSON.parse((await once(parent.stdout, 'data'))[0]);
  expect(pids.map(isRunning)).toEqual([true, true, true, true]);
  parent.kill('SIGKILL');
  await expect.poll(() => pids.filter(isRunning), patiently).toEqual([]);
});

test('a grandchild talks over the socket, and its last message is not lost to its exit', async () => {
  const agent = `
    const socket = require('net').connect(process.env.MUSTFAIL_CHANNEL);
    socket.write('{"ask":20}\\n');
    socket.on('data', (line) => { console.log('printed'); socket.write(line); process.exit(); });`;
  const heard = [];
  const exit = await startChild({
    command: `'${process.execPath}' -e "$AGENT"; exit 4`,
    env: { AGENT: agent },
    channel: 'socket',
    onMessage: (message, reply) => heard.push(message) === 1 && reply({ answer: message.ask + 1 }),
  }).exited;
  expect(heard).toEqual([{ ask: 20 }, { answer: 21 }]);
  expect(exit).toMatchObject({ code: 4, killed: undefined, stdout: 'printed\n' });
});

test('a warm process answers many calls in flight, each with its own reply', async () => {
  const echo = `console.log('{"type":"ready"}'); process.stdin.pipe(process.stdout);`;
  const warm = keepWarm({ command: node(echo), channel: 'stdio', loadMs: 60_000, code: 'input', explain: howItEnded });
  const numbers = Array.from({ length: 2000 }, (_, n) => n);
  const answers = await Promise.all(numbers.map((n) => warm.call({ n }, new AbortController().signal)));
  await warm.close();
  expect(answers.map(({ reply }) => reply.n)).toEqual(numbers);
});
