import { spawnSync } from 'node:child_process';
import { networkInterfaces } from 'node:os';

const MARK = 'MUSTFAIL_BENCH_ISOLATED';
const UNSHARE = ['--map-root-user', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];

/** Whether this process is in the network namespace that `runIsolated` made, and that has nothing but loopback. */
export function isIsolated(): boolean {
  const addresses = Object.values(networkInterfaces()).flat();
  return process.env[MARK] === '1' && addresses.every((address) => address?.internal);
}

/** Runs this program again in such a namespace. Gives its exit code, or `undefined` where none can be made. */
export function runIsolated(): number | undefined {
  if (process.env[MARK] || spawnSync('unshare', [...UNSHARE, 'true']).status !== 0) return undefined;
  const again = [process.execPath, ...process.execArgv, ...process.argv.slice(1)];
  const env = { ...process.env, [MARK]: '1' };
  return spawnSync('unshare', [...UNSHARE, ...again], { env, stdio: 'inherit' }).status ?? 1;
}
