import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

export const BASE = 'localhost/mustfail-test-base:1';

/** An image of a static BusyBox alone, made in the empty folder `root` so that nothing is pulled. */
export function importBase(engine: string, root: string): void {
  for (const folder of ['bin', 'etc', 'tmp']) mkdirSync(join(root, folder));
  chmodSync(root, 0o755);
  chmodSync(join(root, 'tmp'), 0o1777);
  writeFileSync(join(root, 'etc/passwd'), 'root:x:0:0::/root:/bin/sh\nagent:x:1000:1000::/tmp:/bin/sh\n');
  writeFileSync(join(root, 'etc/group'), 'root:x:0:\nagent:x:1000:\n');
  copyFileSync('/bin/busybox', join(root, 'bin/busybox'));
  const applets = execFileSync('/bin/busybox', ['--list'], { encoding: 'utf8' }).trim().split('\n');
  for (const name of applets.filter((each) => each !== 'busybox')) symlinkSync('busybox', join(root, 'bin', name));
  const input = execFileSync('tar', ['-C', root, '--owner=0', '--group=0', '-c', '.'], { maxBuffer: 2 ** 26 });
  execFileSync(engine, ['import', '-', BASE], { input, stdio: ['pipe', 'ignore', 'ignore'] });
}
