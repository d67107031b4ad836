// The one suite that every kind passes. Each test of a limit stops by itself a little beyond it, so none can harm the
// machine if the limit fails.

import { execFileSync, spawn } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { createServer } from 'node:net';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { scratch } from '../../test/cli.js';
import { howItEnded, startChild, TIMED_OUT } from '../base/child.js';
import { builtFile } from '../base/package.js';
import { keepWarm } from '../base/warm-child.js';
import { openSandbox } from './sandbox.js';
import { openShell } from './shell.js';
import { SANDBOX_NAMES } from './types.js';
import { nodeView, pythonView } from './view.js';

const node = nodeView();
const patiently = { timeout: 60_000, interval: 200 };

/** A `sleep` that can be told from all others in the machine's list of processes. */
function markedSleep() {
  const command = `sleep 100.${randomInt(1e9)}`;
  const count = () =>
    execFileSync('ps', ['-eo', 'args'], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line === command).length;
  return { command, count };
}

async function listen(address) {
  const server = createServer((socket) => socket.end('reached')).listen(address);
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return server.address();
}

const connectTo = (address) => [
  node.program,
  '-e',
  `require('net').connect(${JSON.stringify(address)}).on('error', (error) => console.log(error.code)).pipe(process.stdout)`,
];

describe.each(SANDBOX_NAMES)('%s', (kind) => {
  const open = (terms = {}) => openSandbox({ kind, ...terms, read: [...node.read, ...(terms.read ?? [])] });
  const run = async (command, terms = {}, options = {}) =>
    startChild({ command, sandbox: await open(terms), ...options }).exited;

  test('a command gets its input, folder and variables and none of ours, and gives its output and code', async () => {
    vi.stubEnv('MUSTFAIL_TEST_KEY', 'secret');
    const cwd = join(scratch({ 'a, "b"/given.txt': 'file' }), 'a, "b"');
    const command = 'cat - given.txt; echo " $GIVEN [$MUSTFAIL_TEST_KEY]"; echo said >&2; echo made > made.txt; exit 7';
    const exit = await run(command, { write: [cwd] }, { cwd, input: 'input ', env: { GIVEN: 'two words' } });
    expect(exit).toMatchObject({ code: 7, killed: undefined, stdout: 'input file two words []\n', stderr: 'said\n' });
    expect(readFileSync(join(cwd, 'made.txt'), 'utf8')).toBe('made\n');
  });

  test('a warm Python answers through its pipes', async () => {
    const python = await pythonView('python3');
    const echo = `import sys\nprint('{"type":"ready"}')\nfor line in sys.stdin: print(line, end="")`;
    const [command, sandbox] = [[python.program, '-uc', echo], await open({ read: python.read })];
    const warm = keepWarm({
      command,
      sandbox,
      channel: 'stdio',
      loadMs: 60_000,
      code: 'input',
      explain: (exit) => exit.stderr,
    });
    onTestFinished(warm.close);
    expect(await warm.call({ n: 5 }, new AbortController().signal)).toEqual({ reply: { n: 5, job: 1 } });
  });

  test('a program reaches its channel, and a socket in a shared folder', async () => {
    const folder = scratch();
    const path = await listen(join(folder, 'socket'));
    const relay = `const { connect } = require('net');
      connect(${JSON.stringify(path)}).on('data', (text) => connect(process.env.MUSTFAIL_CHANNEL).end('{"said":"' + text + '"}\\n'))`;
    const heard = [];
    await run(
      [node.program, '-e', relay],
      { write: [folder] },
      { channel: 'socket', onMessage: (one) => heard.push(one) },
    );
    expect(heard).toEqual([{ said: 'reached' }]);
  });

  test('a shell keeps its files from script to script, takes and gives any bytes, and ends at its time-out', async () => {
    const [folder, bytes] = [scratch(), Buffer.from([0, 255, 10, 58])];
    const shell = await openShell({ kind, scratch: [folder] });
    onTestFinished(shell.close);
    await shell.run(
      `cp ${shell.offer(bytes)} ${folder}/a; cp -R ${shell.offerFolder(scratch({ 'b c': 'x' }))}/. ${folder}`,
    );
    const read = await shell.read(['a', 'absent', 'b c'].map((name) => join(folder, name)));
    expect([...read.values()]).toEqual([bytes, Buffer.from('x')]);
    await expect(shell.run('sleep 100', 1000)).rejects.toThrow('timed out after 1 s');
  });

  // A process in a session of its own is beyond the reach of `none`.
  const inBackground = (command) => `${kind === 'none' ? '' : 'setsid'} ${command} & ${command}`;

  test('nothing is left running after a time-out', async () => {
    const sleep = markedSleep();
    const sandbox = await open();
    vi.useFakeTimers({ toFake: ['setTimeout'] });
    const { exited } = startChild({ command: inBackground(sleep.command), sandbox, timeoutMs: 1000 });
    while (sleep.count() < 2) await new Promise((resolve) => setImmediate(resolve));
    vi.advanceTimersByTime(1000);
    vi.useRealTimers();
    expect((await exited).killed).toBe(TIMED_OUT);
    await expect.poll(sleep.count, patiently).toBe(0);
  });

  test('nothing is left running after a SIGKILL of mustfail', async () => {
    const sleep = markedSleep();
    const source = `
      import { startChild } from '${pathToFileURL(builtFile('harness/base/child.js'))}';
      import { openSandbox } from '${pathToFileURL(builtFile('harness/sandbox/sandbox.js'))}';
      startChild({ command: '${inBackground(sleep.command)}', sandbox: await openSandbox({ kind: '${kind}' }) });`;
    const parent = spawn(process.execPath, ['--input-type=module', '-e', source]);
    onTestFinished(() => void parent.kill('SIGKILL'));
    await expect.poll(sleep.count, patiently).toBe(2);
    parent.kill('SIGKILL');
    await expect.poll(sleep.count, patiently).toBe(0);
  });

  test('the memory of all its processes together is limited', async () => {
    const hog = `"${node.program}" -e 'const kept = Buffer.alloc(100e6, 1); setTimeout(() => console.log(kept[0]), 4000)'`;
    const exit = await run(`${hog} & ${hog} & ${hog} & wait`, { limits: { memoryMb: 200 } });
    expect(exit.stdout).not.toBe('1\n1\n1\n');
    expect(howItEnded(exit)).toBe(kind === 'container' ? 'exited with code 0' : 'used more than 200 MiB of memory');
    expect(readdirSync('.')).not.toContain('oom');
  });

  test('its processes are limited, also when we are root', async () => {
    const exit = await run('for n in $(seq 100); do sleep 8 & echo $n; done; wait; echo all', {
      limits: { processes: 20 },
    });
    expect(exit.stdout).not.toContain('all');
    if (kind !== 'none') expect(exit.stdout.split('\n').length).toBeLessThan(45);
  });

  if (kind === 'none') return;

  test('it reaches no server of this machine, but has a loopback of its own', async () => {
    const { port } = await listen({ host: '127.0.0.1', port: 0 });
    expect((await run(connectTo({ host: '127.0.0.1', port }))).stdout).toBe('ECONNREFUSED\n');
    const own = `const net = require('net');
      net.createServer((socket) => socket.end('own')).unref().listen(${port}, 'localhost', () => net.connect(${port}, 'localhost').pipe(process.stdout));
      console.log(Object.keys(require('os').networkInterfaces()).join(), require('os').userInfo().uid === process.getuid())`;
    expect((await run([node.program, '-e', own])).stdout).toBe('lo true\nown');
  });

  test('it sees what it was given, and no home folder, key or other process', async () => {
    const folder = scratch({ 'shown/a': '', 'hidden/key': '' });
    const sleep = markedSleep();
    const outside = startChild({ command: sleep.command });
    onTestFinished(() => outside.kill('was not needed'));
    const home = readdirSync(homedir())
      .map((name) => join(homedir(), name))
      .filter((path) => !node.read.some((read) => read.startsWith(path)));
    const paths = [
      join(folder, 'shown/a'),
      join(folder, 'hidden/key'),
      '/etc/shadow',
      '/etc/ssh',
      '/etc/ssl/private',
      ...home,
    ];
    const list = 'for path; do [ ! -e "$path" ] || echo "$path"; done; cat /proc/[0-9]*/cmdline >&2';
    const exit = await run(['sh', '-c', list, 'sh', ...paths], { read: [join(folder, 'shown')] });
    expect(exit.stdout).toBe(`${paths[0]}\n`);
    expect(exit.stderr).not.toContain(sleep.command.slice('sleep '.length));
  });

  test('it writes nothing outside its shared folders, and the next process starts clean', async () => {
    const folder = scratch({ 'shown/a': 'kept', 'shown/shared/b': '' });
    const terms = { read: [join(folder, 'shown')], write: [join(folder, 'shown/shared')] };
    const writes = ['shown/a', 'shown/new', 'shown/shared/b', 'beside'].map(
      (name) => `echo changed > ${folder}/${name}`,
    );
    await run([`mount -o remount,rw,bind ${folder}/shown`, ...writes, 'touch /tmp/left'].join('; '), terms);
    expect(['shown/a', 'shown/shared/b'].map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual([
      'kept',
      'changed\n',
    ]);
    expect(['shown/new', 'beside'].filter((name) => existsSync(join(folder, name)))).toEqual([]);
    expect((await run('test -e /tmp/left', terms)).code).toBe(1);
  });

  test('its disk is limited, and so is a file in a shared folder', async () => {
    const folder = scratch();
    const fill = `head -c 20M /dev/zero > ${folder}/big; for n in 1 2 3 4 5; do head -c 3M /dev/zero > /tmp/$n && echo $n; done`;
    expect((await run(fill, { write: [folder], limits: { diskMb: 8 } })).stdout).toBe('1\n2\n');
    expect(statSync(join(folder, 'big')).size).toBe(8 * 1024 * 1024);
  });
});

test("a trusted program keeps this machine's files and Node's channel, and loses the network and /run", async () => {
  const cwd = scratch();
  const { port } = await listen({ host: '127.0.0.1', port: 0 });
  const source = `const fs = require('fs');
    fs.writeFileSync('made', '');
    require('net').connect(${port}, '127.0.0.1').on('error', ({ code }) => process.send({ code, run: fs.readdirSync('/run') }))`;
  const [sandbox, heard] = [await openSandbox({ trusted: true }), []];
  await startChild({
    command: [node.program, '-e', source],
    cwd,
    sandbox,
    channel: 'ipc',
    onMessage: (one) => heard.push(one),
  }).exited;
  expect(heard).toEqual([{ code: 'ECONNREFUSED', run: [] }]);
  expect(readdirSync(cwd)).toEqual(['made']);
});

test('by default it takes the best kind that starts', async () => {
  expect(await openSandbox()).toMatchObject({ kind: 'bwrap' });
  expect(await openSandbox({ prefer: ['container', 'bwrap'] })).toMatchObject({ kind: 'container' });
});
