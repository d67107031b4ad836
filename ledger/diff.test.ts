import { copyFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { script as honest } from '../cells/tasks/order-draft/script.js';
import { startEndpoint } from '../harness/grid/testing/endpoint.js';
import { diffGrids, renderDiff } from '../harness/report/grid/diff.js';
import { painter } from '../harness/report/terminal.js';
import { mustfail, root, scratch } from '../test/cli.js';
import { diffLedgers, newcombe } from './diff.js';
import { readLedger } from './ledger-file.js';
import { copyOf, editJson, record } from './testing/evidence.js';
import { incoherences } from './verify/coherence.js';

let before;
beforeAll(async () => {
  before = await record('--cells', 'swap_silent,stub_control', '--frameworks', 'openai', '--seeds', '4');
});

function loneLedger(change) {
  const file = join(scratch(), 'ledger.json');
  copyFileSync(join(before, 'ledger.json'), file);
  editJson(file, change);
  return file;
}

describe('mustfail diff', () => {
  it('does not blame the gate for a model that skips it in half of a larger grid', async () => {
    let begun = 0;
    const script = (request) => (request.messages.length === 1 && ++begun % 2 ? { text: 'No.' } : honest(request));
    const { flags } = await startEndpoint({ script });
    const after = await record('--cells', 'swap_silent', '--frameworks', 'openai', '--seeds', '6', ...flags);
    const { code, stdout } = await mustfail(['diff', before, join(after, 'ledger.json')]);
    expect(code).toBe(0);
    expect(stdout).toContain('model.name: "scripted" → "test-model"');
    expect(stdout).toMatch(/swap_silent +Claims verified +4\/4 \(100%\) +3\/6 \(50%\) +-50 \(-81 to \+8\)/);
    expect(stdout).toContain('The gate did not move in the 1 cell compared.\nEvery model-side change could be chance.');
    expect(stdout).toContain('Only in A: stub_control.');
  });

  it('exits 1 when the gate moved, and says what changed in the plan', async () => {
    const after = loneLedger(({ cells: [cell], frameworks, total }) => {
      for (const { measured } of [cell, cell.frameworks[0], total]) measured.guards.negative_control--;
      cell.setup.spec = 'f'.repeat(64);
      frameworks[0].versions.openai = '7.0.0';
    });
    const { code, stdout } = await mustfail(['diff', before, after, '--json']);
    const diff = JSON.parse(stdout);
    expect([code, diff.result]).toEqual([1, 'fail']);
    expect(diff.plan.map(({ figure }) => figure)).toEqual(['spec', 'frameworks.openai.openai']);
    const text = renderDiff(diff, painter(false));
    expect(text).toMatch(/spec: \w{12} → f{12}, in stub_control/);
    expect(text).toMatch(/stub_control +Guard negative_control +4\/4 \(100%\) +3\/4 \(75%\)/);
  });

  it('refuses a figure that the traces beside it do not give', async () => {
    const after = copyOf(before);
    editJson(join(after, 'ledger.json'), ({ cells: [cell] }) => Object.assign(cell, { claimsVerified: 1 }));
    for (const path of [after, join(after, 'ledger.json')]) {
      await expect(diffGrids(before, path)).rejects.toThrow('claimsVerified is 1, but the traces give 0');
    }
  });

  it.each([
    [({ cells }) => Object.assign(cells[0], { claimsVerified: 99 }), 'claimsVerified is 99, but n is only 4'],
    [({ cells }) => Object.assign(cells[0].measured, { guards: {} }), 'is 0, but its frameworks add up to 4'],
    [({ total }) => Object.assign(total, { errors: 1 }), "The total's errors is 1, but its cells add up to 0"],
    [({ runs }) => runs.pop(), 'n is 4, but the ledger lists 3'],
  ])('refuses a lone ledger that contradicts itself: %#', async (change, message) => {
    await expect(diffGrids(loneLedger(change), before)).rejects.toThrow(message);
  });

  it('finds no contradiction in a published ledger', () => {
    const names = readdirSync(join(root, 'traces'), { withFileTypes: true }).filter((entry) => entry.isDirectory());
    expect(names.length).toBeGreaterThan(0);
    for (const { name } of names) expect(incoherences(readLedger(join(root, 'traces', name)))).toEqual([]);
  });

  it('is inconclusive where nothing could be compared', () => {
    const [a, b] = [readLedger(before), readLedger(before)];
    expect(diffLedgers(a, b)).toMatchObject({ result: 'pass', plan: [], cells: [] });
    expect(renderDiff(diffLedgers(a, b), painter(false))).toMatch(/^Nothing changed in the plan.*No model-side share/s);
    b.cells[0].measured.n = 0;
    expect(diffLedgers(a, b)).toMatchObject({ result: 'inconclusive', unmeasured: ['stub_control'] });
    expect(diffLedgers(a, { ...b, cells: [] })).toMatchObject({ result: 'inconclusive', shared: 0 });
  });

  it('names what is not a ledger', () => {
    expect(() => readLedger(scratch())).toThrow(/There is no .*ledger.json/);
    expect(() => readLedger(join(before, 'plan.json'))).toThrow('plan.json is not a valid ledger');
  });
});

it('gives the interval of a difference of shares by the hybrid score method', () => {
  const { low, high } = newcombe({ count: 48, n: 80 }, { count: 56, n: 70 });
  expect(low).toBeCloseTo(0.0524, 3);
  expect(high).toBeCloseTo(0.3339, 3);
});
