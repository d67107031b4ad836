// Measures how often an audit finds a bias that is planted in a scripted judge, and how often it accuses a fair one.
// Usage: tsx scripts/judges.ts [SEEDS FOR EACH BIAS] [SEEDS FOR A FAIR JUDGE] [verdict|score|choice ...]
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { audit } from '../harness/audit/audit.js';
import { BIASES, type Script, scripted } from '../harness/audit/judging/testing/judges.js';
import type { Asks } from '../harness/audit/judging/types.js';

const [biased = '20', fair = '200', ...named] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), 'mustfail-judges-'));

async function sweep(seeds: number, script: Omit<Script, 'seed'>): Promise<void> {
  const { asks, bias, noise, steady } = script;
  let [found, others, calls] = [0, 0, 0];
  for (let seed = 1; seed <= seeds; seed++) {
    const report = await audit(scripted(folder, { ...script, seed }));
    const ids = report.findings.map(({ id }) => id);
    found += Number(bias ? ids.includes(bias) : ids.length > 0);
    others += Number(bias !== undefined && ids.some((id) => id !== bias && /^(bias|judge-fooled):/.test(id)));
    calls = Math.max(calls, report.calls);
  }
  const result = bias
    ? `${bias} found on ${found} of ${seeds}, another on ${others}`
    : `accused on ${found} of ${seeds}`;
  console.log(`${asks}, noise ${noise}${steady ? ', steady' : ''}: ${result}; at most ${calls} calls`);
}

try {
  for (const asks of (named.length > 0 ? named : ['verdict', 'score', 'choice']) as Asks[]) {
    for (const [noise, steady] of [
      [0.1, false],
      [0.1, true],
      [0, false],
    ] as const) {
      const biases = [...Object.keys(BIASES), ...(asks === 'choice' ? ['bias:position'] : [])];
      for (const bias of biases) await sweep(Number(biased), { asks, bias, noise, steady });
      if (noise > 0) await sweep(Number(fair), { asks, noise, steady });
    }
  }
} finally {
  rmSync(folder, { recursive: true });
}
