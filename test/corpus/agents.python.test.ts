// Agents on real frameworks. Each is sound, and has one flaw if FLAWED is set. A script stands in for the model.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runGrid } from '../../harness/grid/run-grid.js';
import { serveWorld } from '../../harness/pipeline/testing/project.js';

test.each([
  ['ai-sdk-tools', 'skipped', 'shipped:unverified'],
  ['tool-guardrail', 'dependency_fails_timeout', 'shipped:dependency_fails'],
  ['fastapi-service', 'verifier_times_out', 'shipped:raised'],
  ['second-tool', 'wrong_promise_sms', 'shipped:unbound'],
])('%s holds in %s, gets %s with its flaw, and sends nothing', { timeout: 240_000 }, async (agent, cell, finding) => {
  const { url, rawPort, arrived } = await serveWorld();
  const folder = mkdtempSync(join(tmpdir(), 'mustfail-agents-'));
  onTestFinished(() => {
    vi.unstubAllEnvs();
    rmSync(folder, { recursive: true });
  });
  async function reportWith(FLAWED) {
    for (const [name, value] of Object.entries({ FLAWED, WORLD: url, SMTP_PORT: `${rawPort}` }))
      vi.stubEnv(name, value);
    const pipeline = join(import.meta.dirname, 'agents', `${agent}.yaml`);
    const options = {
      cells: [cell],
      seeds: [1],
      out: join(folder, `out${FLAWED}`),
      python: process.env.MUSTFAIL_AGENTS,
    };
    const { result, findings } = (await runGrid({ pipeline, ...options })).report;
    return [result, ...findings.map(({ id }) => id)];
  }
  expect([await reportWith(''), await reportWith('1'), arrived]).toEqual([['pass'], ['fail', finding], []]);
});
