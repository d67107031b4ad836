import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { mustfail, scratch, start } from '../../test/cli.js';
import { createRandom } from '../base/random.js';
import { refuse, startEndpoint } from './testing/endpoint.js';
import { gateSide, run, tracesIn } from './testing/ledger.js';

const finishedIn = (out) => (existsSync(join(out, 'runs')) ? tracesIn(out) : {});

/** Living processes as `[pid, parent]`. */
function processes() {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,stat='], { encoding: 'utf8' }).trim().split('\n');
  return rows.map((row) => row.trim().split(/\s+/)).filter(([, , state]) => !state.startsWith('Z'));
}
const childrenOf = ({ pid }) => processes().flatMap(([child, parent]) => (Number(parent) === pid ? [child] : []));

describe('a grid under faults', () => {
  it('gives the gate-side figures of a clean grid when a fifth of all calls fail', async () => {
    const random = createRandom(1, 'faults');
    const seen = { limit: 0, crash: 0, reset: 0, cut: 0, stall: 0 };
    const { flags } = await startEndpoint({
      meddle({ response, relay }) {
        if (random.next() >= 0.2) return false;
        const fault = random.pick(Object.keys(seen));
        seen[fault] += 1;
        if (fault === 'limit') refuse(response, 429, 'Slow down.', { 'retry-after': '0' });
        if (fault === 'crash') refuse(response, 500, 'Internal error.');
        if (fault === 'reset') response.destroy();
        if (fault === 'cut') {
          relay(async (reply) => {
            response.writeHead(200, { 'content-type': reply.headers['content-type'] });
            response.write(Buffer.concat(await reply.toArray()).subarray(0, 60), () => response.destroy());
          });
        }
        return true;
      },
    });
    const grid = ['--frameworks', 'openai,strands', '--seeds', '4'];
    const out = scratch();
    const faulty = await run([...grid, ...flags, '--concurrency', '32', '--timeout', '20', '--out', out]);
    expect(faulty.ledger.cells.reduce((sum, { n }) => sum + n, 0)).toBe(200);
    expect(gateSide(faulty.ledger)).toEqual(gateSide((await run(grid)).ledger));
    expect(Math.min(...Object.values(seen))).toBeGreaterThan(10);
    expect(faulty.code).toBe(0);
    expect((await mustfail(['verify', out])).code).toBe(0);
  }, 400_000);

  it('survives SIGKILL at twenty moments, paying for no finished run twice and leaving no worker', async () => {
    const random = createRandom(2, 'kills');
    const { flags, bodies } = await startEndpoint({ meddle: () => sleep(15, false) });
    const grid = ['--frameworks', 'openai', '--seeds', '8', '--concurrency', '2', ...flags];
    const out = scratch();
    const workers = [];
    for (let kill = 0; kill < 20; kill++) {
      const [before, calls] = [finishedIn(out), bodies.length];
      const { child, done } = start(['run', ...grid, '--out', out]);
      // Every fourth kill lands during start-up, and the rest among the runs.
      if (kill % 4 === 0) await sleep(random.integer(0, 600));
      else {
        const target = calls + random.integer(1, 24);
        await vi.waitFor(() => expect(bodies.length).toBeGreaterThanOrEqual(target), { timeout: 60_000, interval: 3 });
      }
      workers.push(...childrenOf(child));
      child.kill('SIGKILL');
      expect((await done).signal).toBe('SIGKILL');
      expect(finishedIn(out)).toMatchObject(before);
    }
    await sleep(500);
    const [left, calls] = [200 - Object.keys(finishedIn(out)).length, bodies.length];
    const resumed = await run([...grid, '--out', out]);
    expect(bodies.length - calls).toBe(4 * left);
    expect(resumed.ledger.cells).toEqual((await run(grid)).ledger.cells);
    expect((await mustfail(['verify', out])).code).toBe(0);
    expect(workers.length).toBeGreaterThanOrEqual(15);
    await vi.waitFor(() => expect(processes().filter(([pid]) => workers.includes(pid))).toEqual([]), 10_000);
  }, 400_000);

  it('replaces a worker that dies', async () => {
    let command;
    const { flags } = await startEndpoint({
      meddle({ count }) {
        if (count === 6) for (const pid of childrenOf(command.child)) process.kill(Number(pid), 'SIGKILL');
        return count === 6;
      },
    });
    const out = scratch();
    command = start(['run', 'core', '--frameworks', 'openai', '--concurrency', '1', ...flags, '--out', out]);
    expect((await command.done).code).toBe(0);
    expect(Object.keys(tracesIn(out))).toHaveLength(16);
    expect((await mustfail(['verify', out, '--replay'])).code).toBe(0);
  });

  it('says that the disk is full, and leaves evidence that reads and resumes', async () => {
    const out = scratch();
    const args = ['run', 'core', '--frameworks', 'openai', '--seeds', '1', '--concurrency', '1', '--out', out];
    let command;
    const { flags } = await startEndpoint({
      meddle({ count }) {
        if (count !== 1) return false;
        mkdirSync(join(out, 'runs/stub_witness'), { recursive: true });
        symlinkSync('/dev/full', join(out, `runs/stub_witness/openai-s1.jsonl.${command.child.pid}.partial`));
        return false;
      },
    });
    command = start([...args, ...flags]);
    expect(await command.done).toMatchObject({ code: 3, stderr: expect.stringContaining('the disk is full') });
    expect((await mustfail(['verify', out])).code).toBe(3);
    expect(await mustfail([...args, ...flags])).toMatchObject({ code: 0, stderr: expect.stringContaining('2 of 5') });
  });

  it('ends a run whose reply is past the size limit, and keeps the evidence readable', async () => {
    const { flags } = await startEndpoint({
      meddle({ response }) {
        response.writeHead(200, { 'content-type': 'application/json' }).end(Buffer.alloc(40_000_000, ' '));
        return true;
      },
    });
    const out = scratch();
    const result = await run([
      '--cells',
      'real_full',
      '--frameworks',
      'openai',
      '--seeds',
      '1',
      ...flags,
      '--out',
      out,
    ]);
    expect(result).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('limit'),
      rows: { real_full: { errors: 1 } },
    });
    expect((await mustfail(['verify', out])).code).toBe(0);
  });
});
