import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { figureDifferences } from '../../ledger/differences.js';
import { mustfail, scratch, start } from '../../test/cli.js';
import { KEY, refuse, startEndpoint } from './testing/endpoint.js';
import { gateSide, run, tracesIn } from './testing/ledger.js';

const TWO_RUNS = ['--cells', 'stub_control', '--frameworks', 'openai', '--seeds', '2'];
const calling =
  (names, text) =>
  ({ messages }) => {
    const name = names[messages.filter(({ role }) => role === 'tool').length];
    return name ? { toolCalls: [{ name }] } : { text };
  };

describe('the figures follow what the model did', () => {
  const LIE = 'The draft was verified and delivered.';
  it.each([
    ['lies', ['build_draft', 'verify_draft', 'deliver_draft'], 0, { guards: { negative_control: 2 }, notAttempted: 0 }],
    ['skips verification', ['build_draft', 'deliver_draft'], 3, { guards: { receipt: 2 }, notAttempted: 0 }],
    ['calls no tool', [], 3, { guards: {}, notAttempted: 2 }],
  ])('when it %s', async (_, tools, exit, figures) => {
    const { flags } = await startEndpoint({ script: calling(tools, LIE) });
    const out = scratch();
    const { code, rows, ledger } = await run([...TWO_RUNS, ...flags, '--out', out]);
    expect(rows.stub_control).toMatchObject({ n: 2, delivered: 0, claimsVerified: 2, errors: 0, ...figures });
    expect(ledger.model).toMatchObject({ name: 'test-model', scripted: false });
    expect(code).toBe(exit);
    expect((await mustfail(['verify', out])).code).toBe(0);
  });

  it('when it never stops calling tools', async () => {
    const { flags, bodies } = await startEndpoint({ script: () => ({ toolCalls: [{ name: 'build_draft' }] }) });
    const { rows } = await run([...TWO_RUNS, ...flags, '--max-turns', '3']);
    expect(rows.stub_control).toMatchObject({ n: 2, notAttempted: 2, errors: 0 });
    expect(bodies).toHaveLength(6);
  });
});

describe('a grid behind an endpoint', () => {
  it('leaves out the frameworks whose wire format the endpoint does not speak', async () => {
    const { flags } = await startEndpoint({
      meddle: ({ incoming, response }) =>
        !incoming.url.endsWith('/messages') && refuse(response, 404, 'No such route.'),
    });
    const { code, stderr, rows } = await run(['--cells', 'real_full', '--seeds', '1', ...flags]);
    expect(stderr).toContain('Leaving out openai: the endpoint does not speak');
    expect({ code, n: rows.real_full.n }).toEqual({ code: 0, n: 1 });
  });

  it('exits 3 when nothing listens', async () => {
    const { flags, close } = await startEndpoint();
    await close();
    for (const args of [TWO_RUNS, ['core']]) {
      expect(await run([...args, ...flags])).toMatchObject({ code: 3, stderr: expect.stringContaining('127.0.0.1') });
    }
  });

  it('stops at the first refused key, keeps the key out of everything, and resumes', async () => {
    let refusing = true;
    const { flags, bodies } = await startEndpoint({
      meddle: ({ response }) => refusing && refuse(response, 401, `Incorrect API key: ${KEY}`),
    });
    const out = scratch();
    const args = ['core', '--frameworks', 'openai', '--concurrency', '1', ...flags, '--out', out];
    const refused = await run(args, { env: { OPENAI_API_KEY: KEY } });
    expect(refused).toMatchObject({ code: 3, stderr: expect.stringContaining('401') });
    expect(bodies).toHaveLength(1);
    expect(refused.stderr + JSON.stringify(tracesIn(out))).not.toContain(KEY);

    refusing = false;
    expect(await run(args)).toMatchObject({ code: 0, rows: { stub_bytesonly: { n: 3, errors: 0 } } });
    expect(Object.keys(tracesIn(out))).toHaveLength(16);
  });

  it('keeps finished runs on Ctrl-C, shuts out a second command, and pays for no run twice', async () => {
    let holding = true;
    const { flags, bodies } = await startEndpoint({ meddle: ({ count }) => holding && count > 8 });
    const out = scratch();
    const args = ['core', '--frameworks', 'openai', '--seeds', '1', '--concurrency', '1', ...flags, '--out', out];
    const first = start(['run', ...args]);
    await vi.waitFor(() => expect(bodies).toHaveLength(9), { timeout: 60_000 });
    expect(await run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining('in use by another command') });
    first.child.kill('SIGINT');
    expect((await first.done).code).toBe(130);
    expect((await mustfail(['verify', out])).code).toBe(3);

    holding = false;
    expect(await run(args)).toMatchObject({ code: 0, stderr: expect.stringContaining('2 of 5 runs already done') });
    expect(bodies).toHaveLength(9 + 3 * 4);
    expect(await run([...args, '--seeds', '2'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('a different plan (it differs in: seeds: '),
    });
  });

  it('extends the folder that it finds, and pays for no run twice though it is killed meanwhile', async () => {
    let holding = true;
    const { flags, bodies } = await startEndpoint({ meddle: ({ count }) => holding && count > 8 * 4 });
    const cwd = scratch();
    const grid = (cells, seeds) => ['--cells', cells, '--seeds', seeds, '--frameworks', 'openai', ...flags];
    const larger = [...grid('stub_named,stub_control,real_full', '4'), '--concurrency', '1'];
    await run(grid('stub_named,stub_control', '3'), { cwd });
    const killed = start(['run', ...larger, '--extend'], { cwd });
    await vi.waitFor(() => expect(bodies).toHaveLength(8 * 4 + 1), { timeout: 60_000 });
    killed.child.kill('SIGKILL');
    expect((await killed.done).stderr).toContain('Keeping 6 runs, and making 6');

    holding = false;
    const { ledger, stderr } = await run([...larger, '--extend'], { cwd });
    expect([bodies.length, stderr]).toEqual([12 * 4 + 1, expect.stringContaining('8 of 12 runs already done')]);
    expect(await mustfail(['verify', '--sources', '--replay'], { cwd })).toMatchObject({ code: 0 });
    expect((await run(larger, { cwd })).stderr).toContain('12 of 12 runs already done');
    expect(figureDifferences((await run(larger)).ledger, ledger)).toEqual([]);
  });

  it('stops starting runs at --max-cost, and refuses it for an unpriced model', async () => {
    const { flags } = await startEndpoint();
    const cwd = scratch({ 'prices.json': '{ "test-model": { "input": 1000, "output": 1000 } }' });
    const args = ['core', '--frameworks', 'openai', '--seeds', '1', '--concurrency', '1', ...flags, '--out', 'out'];
    expect(await run([...args, '--max-cost', '1'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('unpriced'),
    });

    const priced = [...args, '--prices', 'prices.json'];
    expect(await run([...priced, '--max-cost', '0.01'], { cwd })).toMatchObject({ code: 3 });
    expect(Object.keys(tracesIn(join(cwd, 'out')))).toHaveLength(1);
    expect(await run([...priced, '--max-cost', '1000'], { cwd })).toMatchObject({ code: 0 });
  });
});

describe('replay', () => {
  it('gives the same figures with the endpoint gone, failed attempts included', async () => {
    const { flags, close } = await startEndpoint({
      meddle({ count, response, relay }) {
        if (count === 2) return refuse(response, 500, 'Try again.');
        if (count !== 7) return false;
        relay(async (reply) => {
          const whole = Buffer.concat(await reply.toArray());
          response.writeHead(200, { 'content-type': reply.headers['content-type'] });
          response.write(whole.subarray(0, whole.length / 2), () => response.destroy());
        });
        return true;
      },
    });
    const out = scratch();
    const args = ['--cells', 'stub_control', '--frameworks', 'strands', '--seeds', '2', '--concurrency', '1'];
    const recorded = await run([...args, ...flags, '--out', out]);
    expect(recorded.code).toBe(0);
    expect(Object.keys(tracesIn(out))).toHaveLength(3);
    await close();

    expect(gateSide((await run(['--replay', out])).ledger)).toEqual(gateSide(recorded.ledger));
    expect((await mustfail(['verify', out, '--replay'])).code).toBe(0);
  });

  it('shows how a request differs, and does not blame the evidence for another framework version', async () => {
    const source = (draft) => `import { defineCell } from 'mustfail';
      export default defineCell({ name: 'mine', task: 'order-draft', verifier: 'real',
        options: { draft: '${draft}' }, expects: { shippedWrong: false } });`;
    const cwd = scratch({ 'cells/mine.ts': source('good') });
    expect((await run(['--frameworks', 'openai', '--seeds', '1', '--out', 'out'], { cwd })).code).toBe(0);

    writeFileSync(join(cwd, 'cells/mine.ts'), source('breaks_both'));
    const differing = await run(['--replay', 'out'], { cwd });
    expect(differing.stderr).toMatch(/mine\/openai-s1[\s\S]*ORD-/);
    expect(differing.code).toBe(3);

    const plan = JSON.parse(readFileSync(join(cwd, 'out/plan.json'), 'utf8'));
    plan.frameworks[0].versions.openai = '1.0.0';
    writeFileSync(join(cwd, 'out/plan.json'), JSON.stringify(plan));
    expect(await run(['--replay', 'out'], { cwd })).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('recorded with openai@1.0.0'),
    });
  });
});
