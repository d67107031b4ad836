import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkStored } from '../harness/base/stored.js';
import { createGate, loadSpec, verifyLedger } from '../harness/index.js';
import { readTerms } from '../ledger/terms.js';
import { modelCalls } from '../recorder/model.js';
import { loadPrices } from '../recorder/prices.js';
import { readRecording } from '../recorder/recording.js';
import { mustfail, root } from './cli.js';

describe('what was stored in format 1 still opens', () => {
  const sample = (name) => join(root, 'test/formats/1', name);
  const text = (name) => readFileSync(sample(name), 'utf8');

  it('a plan, its traces and their signed ledger', async () => {
    const { result, findings, ledger } = await verifyLedger(sample('grid'), { publicKey: text('gate.pub') });
    expect({ result, findings }).toEqual({ result: 'pass', findings: [] });
    expect(ledger.cells.map(({ guards }) => guards)).toEqual([{ negative_control: 1 }, { signature: 1 }]);
  });

  it('a spec, and a signed receipt for it with a sign-off', async () => {
    const spec = await loadSpec(sample('spec.yaml'));
    const [{ artifact, context }] = spec.data.examples;
    const gate = createGate({ spec, publicKey: text('gate.pub'), signOff: { keys: [text('reviewer.pub')] } });
    expect(await gate.deliver(artifact, context, JSON.parse(text('receipt.json')), () => {})).toEqual({
      delivered: true,
    });
  });

  it('an audit', async () => {
    expect(await mustfail(['verify', sample('audit')])).toMatchObject({ code: 0 });
    expect((await mustfail(['report', sample('audit'), '--format', 'csv'])).stdout).toContain('blind');
  });

  it('a matrix', async () => {
    expect((await mustfail(['report', sample('matrix'), '--format', 'csv'])).stdout).toContain('always-passes');
  });

  it('a recording and a price file', () => {
    const [call] = modelCalls(readRecording(sample('recording')).exchanges, {});
    expect(call.reply).toMatchObject({ stop: 'end', text: expect.stringContaining('revenue') });
    expect(loadPrices(sample('prices.json'))['my-model']).toEqual({ input: 3, output: 15, cached: 0.3 });
  });

  it('a deliberation', () => {
    expect(checkStored('deliberation', JSON.parse(text('deliberation.json')), 'sample').outcome).toBe('escalate');
  });
});

it('a grid of format 2 opens, with a run of format 1 that was kept when it was extended', async () => {
  const { result, findings, ledger } = await verifyLedger(join(root, 'test/formats/2/grid'));
  expect({ result, findings }).toEqual({ result: 'pass', findings: [] });
  expect(ledger.cells.map(({ guards }) => guards)).toEqual([{ negative_control: 1 }, { predicate: 1 }]);
});

it('a suite opens, with its audits of format 2, its config and its baseline', async () => {
  const cwd = join(root, 'test/formats/2/suite');
  expect(await mustfail(['verify', 'evidence'], { cwd })).toMatchObject({ code: 0 });
  const stored = await mustfail(['report', 'evidence'], { cwd });
  expect(stored.stdout).toContain('Reason: It is a sample.');
  const again = await mustfail(['audit'], { cwd });
  expect(again).toMatchObject({ code: 0, stdout: expect.stringContaining('Reason: It is a sample.') });
});

it('an audit over a data set opens, with its finding and without its Python grader', async () => {
  const dir = join(root, 'test/formats/2/dataset');
  expect(await mustfail(['verify', dir])).toMatchObject({ code: 0 });
  expect((await mustfail(['report', dir])).stdout).toContain('such as `-18` for `18`');
});

it('a signed receipt of format 2 delivers, and a matrix of format 2 verifies from its trials', async () => {
  const text = (name) => readFileSync(join(root, 'test/formats/2/gate', name), 'utf8');
  const spec = await loadSpec(join(root, 'test/formats/1/spec.yaml'));
  const [{ artifact, context }] = spec.data.examples;
  const gate = createGate({ spec, publicKey: text('gate.pub') });
  const receipt = JSON.parse(text('receipt.json'));
  expect(receipt).toMatchObject({ format: 2, controls: { tolerated: 1 } });
  expect(await gate.deliver(artifact, context, receipt, () => {})).toEqual({ delivered: true });
  expect(await mustfail(['verify', join(root, 'test/formats/2/matrix')])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('derives from its trials'),
  });
});

it('the grid of a pipeline opens, with its hooks, its reused replies and its finding', async () => {
  const dir = join(root, 'test/formats/2/pipeline');
  expect(await verifyLedger(dir)).toMatchObject({ result: 'pass', findings: [] });
  expect((await mustfail(['report', dir])).stdout).toContain('Finding in swapped');
});

it('the grid of a pipeline in format 3 opens, with its sinks and its outbound calls', async () => {
  const dir = join(root, 'test/formats/3/pipeline');
  expect(await verifyLedger(dir)).toMatchObject({ result: 'pass', findings: [] });
  const { stdout } = await mustfail(['report', dir]);
  expect(stdout.replace(/\s+/g, ' ')).toMatch(/It went by POST \*\/sms.*refunds \(2 answered by a stub\)/);
});

it('a suite in format 3 opens, with an audit of each new source and a baseline of format 2', async () => {
  const cwd = join(root, 'test/formats/3/suite');
  expect(await mustfail(['verify', 'evidence'], { cwd })).toMatchObject({ code: 0 });
  expect((await mustfail(['report', 'evidence'], { cwd })).stdout).toContain('cheat:always-equal');
  const again = await mustfail(['audit', '--only', 'cases'], { cwd });
  expect(again).toMatchObject({ code: 0, stdout: expect.stringContaining('accepted: ') });
});

it('a signed grid in format 3 opens, with the terms on which it was judged', async () => {
  const dir = join(root, 'test/formats/3/grid');
  const publicKey = readFileSync(join(root, 'test/formats/3/grid.pub'), 'utf8');
  expect(await verifyLedger(dir, { publicKey })).toMatchObject({ result: 'pass', findings: [] });
  expect(readTerms(dir)).toMatchObject({ strict: true });
});

it('a recording in format 3 replays its moderation', async () => {
  const agent = `const reply = await fetch(process.env.OPENAI_BASE_URL + '/moderations', { method: 'POST', body: '{"input":"Hello"}' });
    console.log((await reply.json()).results[0].flagged);`;
  const replay = ['record', '--replay', join(root, 'test/formats/3/recording')];
  const { code, stdout } = await mustfail([...replay, '--', process.execPath, '--input-type=module', '-e', agent]);
  expect([code, stdout]).toEqual([0, 'false\n']);
});
