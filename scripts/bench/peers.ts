import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Bench } from './types.js';

export const NO_PEER = 'not installed in the folder of `--peers`';

export function peerFile({ peers }: Pick<Bench, 'peers'>, path: string): string | undefined {
  const file = peers && join(peers, 'node_modules', path);
  return file && existsSync(file) ? file : undefined;
}
