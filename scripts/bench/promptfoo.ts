import { mkdtempSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isIsolated } from './isolation.js';
import { NO_PEER, peerFile } from './peers.js';
import { outputOf, timed } from './processes.js';
import type { Bench } from './types.js';

export const PROMPTFOO = 'promptfoo/dist/src/entrypoint.js';

const QUIET = Object.fromEntries(
  ['TELEMETRY', 'UPDATE', 'SHARING', 'REMOTE_GENERATION'].map((feature) => [`PROMPTFOO_DISABLE_${feature}`, '1']),
);

/** Why promptfoo cannot be run here, if so. */
export async function obstacleToPromptfoo(bench: Bench): Promise<string | undefined> {
  if (!peerFile(bench, PROMPTFOO)) return NO_PEER;
  const major = Number(await outputOf(bench, [bench.peerNode, '-p', 'parseInt(process.versions.node)']));
  if (major < 22) return 'it needs Node 22 or later, given as `--peer-node`';
  // It attempts an outbound request even with its telemetry off.
  return isIsolated() ? undefined : 'it runs only in a network namespace, which needs `unshare` and `ip`';
}

/** Cases of one call and one assertion each, stored in a new database as promptfoo does by default. */
export function timePromptfoo(
  bench: Bench,
  { origin, cases, concurrency }: { origin: string; cases: number; concurrency: number },
): Promise<{ seconds: number }> {
  if (!isIsolated()) throw new Error('promptfoo runs only in a network namespace.');
  const folder = mkdtempSync(join(bench.folder, 'promptfoo-'));
  const config = join(folder, 'promptfooconfig.json');
  const settings = {
    prompts: ['Send the customer the update on order {{order}}.'],
    providers: [{ id: 'openai:chat:bench', config: { apiBaseUrl: `${origin}/v1`, apiKey: 'none' } }],
    defaultTest: { assert: [{ type: 'contains', value: 'short' }] },
    tests: Array.from({ length: cases }, (_, index) => ({ vars: { order: `ORD-${index}` } })),
  };
  writeFileSync(config, JSON.stringify(settings));
  const flags = ['--no-cache', '--no-table', '--no-progress-bar', '--max-concurrency', String(concurrency)];
  const command = [bench.peerNode, String(peerFile(bench, PROMPTFOO)), 'eval', '--config', config, ...flags];
  return timed(bench, command, { env: { ...QUIET, PROMPTFOO_CONFIG_DIR: folder } });
}
