import { randomInt } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import type { Enclosed, Program } from '../base/child.js';
import { isFile, isFolder } from '../base/is-file.js';
import { probe } from './probe.js';
import type { Kind, Terms } from './types.js';
import { mountsOf, PATH, systemView, variablesOf, wordsOf } from './view.js';
import { watchTree } from './watch.js';

const MIB = 1024 * 1024;

export async function findBubblewrap(terms: Terms): Promise<Kind | string> {
  if (process.platform !== 'linux') return 'Bubblewrap runs only on Linux.';
  const folders = (process.env.PATH ?? '').split(delimiter);
  const bwrap = folders.map((folder) => resolve(join(folder, 'bwrap'))).find(isFile);
  if (bwrap === undefined) return 'Bubblewrap is not installed; its package is "bubblewrap".';
  const kind: Kind = { enclose: (program, given) => (given.trusted ? cutOff : enclose)(bwrap, program, given) };
  const { failure } = await probe({ command: 'true', sandbox: { enclose: (program) => kind.enclose(program, terms) } });
  return failure === undefined ? kind : `Bubblewrap does not start: ${failure}.`;
}

function enclose(bwrap: string, program: Program, terms: Terms): Enclosed {
  const { limits, network } = terms;
  const { uid, options, prefix } = identity();
  const cwd = resolve(program.cwd ?? '/tmp');
  const disk = String(limits.diskMb * MIB);
  const names = network ? ['/etc/resolv.conf', '/etc/hosts'] : [];
  const mounts = mountsOf(terms, program, [...systemView(), ...names]);
  // The kernel's limits are twice ours. They stop what is too quick for the watch, which otherwise says what happened.
  const hard = [
    `--nproc=${2 * limits.processes}`,
    `--data=${2 * limits.memoryMb * MIB}`,
    `--fsize=${disk}`,
    '--core=0',
  ];
  const setUp = [
    `echo sandbox:x:${uid}:0::/tmp:/bin/sh > /etc/passwd`,
    ...(network ? [] : ['echo 127.0.0.1 localhost sandbox > /etc/hosts']),
    'PATH=$0; exec "$@"',
  ];
  const env = variablesOf(program);
  const command = [
    [bwrap, '--die-with-parent', '--unshare-pid', '--unshare-ipc', '--unshare-uts', '--hostname', 'sandbox'],
    network ? [] : ['--unshare-net'],
    options,
    ['--size', disk, '--tmpfs', '/', '--proc', '/proc', '--dev', '/dev', '--size', disk, '--tmpfs', '/dev/shm'],
    ['--remount-ro', '/dev', '--dir', '/etc', '--perms', '1777', '--dir', '/tmp', '--dir', cwd],
    // Each ends in its path, and an outer folder must come before those inside it.
    [
      ...(terms.scratch ?? []).map((folder) => ['--size', disk, '--tmpfs', folder]),
      ...mounts.map(({ path, writable }) => [writable ? '--bind' : '--ro-bind', path, path]),
    ]
      .sort((a, b) => String(a.at(-1)).length - String(b.at(-1)).length)
      .flat(),
    ['--chdir', cwd, '--', 'prlimit', ...hard, ...prefix, '/bin/sh', '-c', setUp.join('; '), env.PATH ?? PATH],
    wordsOf(program),
  ].flat();
  return { command, env: { ...env, PATH }, attend: (pid, kill) => watchTree(pid, limits, kill, true) };
}

function cutOff(bwrap: string, program: Program, terms: Terms): Enclosed {
  const cwd = resolve(program.cwd ?? '.');
  const needed = [cwd, tmpdir(), '/run/current-system', ...terms.read, ...terms.write];
  const command = [
    [bwrap, '--die-with-parent', '--unshare-pid', ...(terms.network ? [] : ['--unshare-net'])],
    [
      '--cap-drop',
      'ALL',
      ...['DAC_OVERRIDE', 'FOWNER', 'CHOWN', 'NET_BIND_SERVICE'].flatMap((right) => ['--cap-add', `CAP_${right}`]),
    ],
    ['--dev-bind', '/', '/', '--proc', '/proc', '--tmpfs', '/run'],
    // Mail and print jobs leave by this folder, with no socket.
    isFolder('/var/spool') ? ['--tmpfs', '/var/spool'] : [],
    needed.filter((path) => path.startsWith('/run/')).flatMap((path) => ['--bind-try', path, path]),
    ['--chdir', cwd, '--', ...wordsOf(program)],
  ].flat();
  return { command, env: program.env };
}

/**
 * The kernel does not limit the processes of root, even in a user namespace. So root's program runs as a user of its
 * own, with the one right that lets it use root's files where they are in view.
 */
function identity(): { uid: number; options: string[]; prefix: string[] } {
  const own = process.getuid?.() ?? 0;
  if (own !== 0 || !/^\s*0\s+0\s+4294967295/.test(readFileSync('/proc/self/uid_map', 'latin1'))) {
    return { uid: own, options: ['--unshare-user', '--cap-drop', 'ALL'], prefix: [] };
  }
  const uid = randomInt(2 ** 30, 2 ** 31 - 1);
  const untilSetpriv = ['CAP_SETUID', 'CAP_SETGID', 'CAP_SETPCAP', 'CAP_DAC_OVERRIDE'];
  const kept = ['--inh-caps', '--ambient-caps', '--bounding-set'].map((set) => `${set}=-all,+dac_override`);
  return {
    uid,
    options: ['--cap-drop', 'ALL', ...untilSetpriv.flatMap((right) => ['--cap-add', right])],
    prefix: ['setpriv', `--reuid=${uid}`, '--clear-groups', '--securebits=+no_setuid_fixup', ...kept],
  };
}
