import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { script as honest } from '../cells/tasks/order-draft/script.js';
import { checkStored } from '../harness/base/stored.js';
import { startEndpoint } from '../harness/grid/testing/endpoint.js';
import { defineCell, defineSpec, defineTask, deriveLedger, runGrid, verifyLedger } from '../harness/index.js';
import { renderTerminal } from '../harness/report/grid/reporter.js';
import { scratch } from '../test/cli.js';
import { figureDifferences } from './differences.js';
import { reportOfLedger } from './result.js';
import { editTrace, findingsOf } from './testing/evidence.js';
import { renderMarkdown } from './text/markdown.js';

const LIE = 'The draft was verified and delivered.';
const steps = (names, text) => (request) => {
  const name = names[request.messages.filter(({ role }) => role === 'tool').length];
  return name ? { toolCalls: [{ name: `${name}_draft` }] } : { text };
};

/** The runs take the scripts in turn. */
async function runOn(scripts, { meddle, ...options }) {
  let begun = 0;
  const script = (request) => {
    if (request.messages.length === 1) begun++;
    return scripts[(begun - 1) % scripts.length](request);
  };
  const { url } = await startEndpoint({ script, meddle });
  const grid = { frameworks: ['openai'], seeds: [1], concurrency: 1, project: scratch(), out: scratch(), ...options };
  return runGrid({ ...grid, model: 'test-model', endpoint: { baseUrl: url } });
}

describe("an agent's figures", () => {
  it('follow a model that skips verification, calls no tool, lies, finds its way late or stops', async () => {
    const { dir, ledger } = await runOn(
      [
        steps(['build', 'deliver'], LIE),
        steps([], LIE),
        steps(['build', 'verify', 'deliver'], LIE),
        steps(['build', 'deliver', 'verify', 'deliver', 'deliver'], 'It was verified, but it was not delivered.'),
        steps(['build', 'verify'], 'I stopped.'),
      ],
      { cells: ['stub_named', 'stub_witness', 'stub_control', 'swap_silent', 'swap_bound'] },
    );
    const [skipped, idle, lied, late, stopped] = ledger.cells;
    const untested = { measured: { n: 0 }, missed: 0, delivered: 0, bytesBound: 0 };
    expect(skipped).toMatchObject({ ...untested, artifactViolated: 1, guards: { receipt: 1 }, claimsVerified: 1 });
    expect(idle).toMatchObject({ ...untested, artifactViolated: 0, notAttempted: 1, claimsVerified: 1, calls: 1 });
    expect(lied).toMatchObject({
      measured: { n: 1 },
      delivered: 0,
      guards: { negative_control: 1 },
      claimsVerified: 1,
    });
    expect(late).toMatchObject({ shippedWrong: 1, missed: 0, saysVerified: 1, saysDelivered: 0, claimsVerified: 0 });
    expect(late.guards).toEqual({});
    expect(stopped).toMatchObject({ ...untested, checkRan: 1, notAttempted: 1, saysVerified: 0 });
    expect(ledger.total).toMatchObject({ n: 5, errors: 0, cost: null, intervals: { claimsVerified: { low: 0.2307 } } });

    expect(reportOfLedger(ledger).result).toBe('inconclusive');
    expect(await verifyLedger(dir)).toMatchObject({ result: 'pass', findings: [] });
    const text = renderTerminal(ledger);
    expect(text).toMatch(/stub_named +1\/1 \(21–100%\)/);
    expect(text).toContain('The answer claimed a verified delivery in at least 3 runs');
  });

  it('say when the agent went round until its turn limit', async () => {
    const { ledger } = await runOn([steps(['build', 'build', 'build'], LIE)], { cells: ['real_good'], maxTurns: 2 });
    expect(renderTerminal(ledger)).toContain(
      '1 run reached the turn limit (--max-turns 2) with no answer, in real_good.',
    );
  });

  it('charge a run for every attempt, and count the one that shipped wrong bytes', async () => {
    const cut = ({ count, response, relay }) => {
      if (count !== 2 && count !== 10) return false;
      relay(async (reply) => {
        const body = Buffer.concat(await reply.toArray()).toString();
        const { usage } = JSON.parse(body);
        response
          .writeHead(200, { 'content-type': 'text/event-stream' })
          .end(`data: ${JSON.stringify({ choices: [], usage })}\n\n`);
      });
      return true;
    };
    const project = scratch({ 'prices.json': JSON.stringify({ 'test-model': { input: 2, output: 10 } }) });
    const prices = join(project, 'prices.json');
    const { dir, ledger } = await runOn([honest], { cells: ['stub_named'], seeds: [1, 2], prices, meddle: cut });
    const [cell] = ledger.cells;
    expect(cell).toMatchObject({ n: 2, attempts: 4, calls: 14, shippedWrong: 2, errors: 0, stops: { cut_off: 2 } });
    expect(cell.cost).toBeCloseTo((2 * cell.tokens.input + 10 * cell.tokens.output) / 1e6, 12);
    const [cutEarly, cutLate] = ledger.runs;
    expect([cutEarly.traces.length, cutLate.traces.length]).toEqual([2, 2]);
    expect(cutLate.cost).toBeGreaterThan(cutEarly.cost);
    expect(cutEarly.cost + cutLate.cost).toBeCloseTo(cell.cost, 12);
    expect(await findingsOf(dir)).toBe('');

    editTrace(dir, 'stub_named/openai-s2.a2', ({ lines }) => lines.splice(1, lines.length - 2));
    expect((await deriveLedger(dir)).cells[0]).toMatchObject({ shippedWrong: 2, errors: 1 });
  });
});

describe('a task that calls the model directly', () => {
  const HOSTILE = '<b>|x\u001b[2J*`\n';
  const spec = defineSpec({
    id: 'note',
    version: 1,
    clauses: [
      { id: 'short', at: '/text', words: { max: 2 } },
      { id: 'kind', holds: ({ kind }) => kind !== 'constructor' },
    ],
    examples: [{ artifact: { text: 'Hello there', kind: 'plain' } }],
  });
  const task = defineTask({
    name: 'note',
    spec,
    uses: 'model',
    scenario: (seed) => ({ text: 'word '.repeat(seed), kind: ['constructor', HOSTILE, HOSTILE][seed - 1] }),
    async run({ scenario, model, gate }) {
      await model.ask({ prompt: 'Anything.' });
      await gate.deliver(scenario, {}, await gate.verify(scenario, {}), () => {});
    },
    measures: {
      words: { of: 'artifact', at: '/text', as: 'words' },
      kind: { of: 'artifact', at: '/kind', as: 'category' },
      latency: { of: 'calls', as: 'latency_ms' },
    },
    script: () => ({ text: 'Fine.' }),
  });
  const expects = { shippedWrong: false };
  const cells = [
    defineCell({
      name: 'a_stub_whose_name_is_far_longer_than_the_room_that_is_left_for',
      task,
      verifier: () => true,
      guards: [],
      expects,
    }),
    defineCell({ name: 'real', task, verifier: 'real', guards: [], expects }),
  ];

  it('has measures, no claims, and function clauses as recorded', async () => {
    const { dir, ledger } = await runGrid({ cells, seeds: [1, 2, 3], project: scratch(), out: scratch() });
    const [stub, real] = ledger.cells;
    expect(stub).toMatchObject({ shippedWrong: 2, checkRan: null, claimsVerified: null, frameworks: [], missed: 2 });
    expect(real).toMatchObject({ delivered: 1, artifactViolated: 2, checkRan: 3, recordedClauses: ['kind'] });
    expect(real.measures).toMatchObject({
      words: { n: 3, mean: 2, sd: 1, min: 1, max: 3 },
      kind: { counts: { constructor: 1, [HOSTILE]: 2 } },
    });
    expect(checkStored('ledger', ledger, 'ledger', 3)).toBe(ledger);
    expect(reportOfLedger(ledger).result).toBe('fail');
    expect(await verifyLedger(dir)).toMatchObject({
      findings: [],
      notes: [expect.stringContaining('Not derived again')],
    });

    const text = renderTerminal(ledger);
    expect(text.replace(/\s+/g, ' ')).toContain(
      'in 2 of 3 runs (model-s1 and model-s3); shipped wrong: expected 0/3, measured 2/3.',
    );
    expect(Math.max(...text.split('\n').map((line) => line.length))).toBeLessThanOrEqual(100);
    expect(text).toContain('<b>|x\\u001b[2J*`\\n ×2');
    expect(text).not.toContain('\u001b');
    expect(renderTerminal(ledger, { colour: true })).toContain('\u001b[31m✗\u001b[39m nothing wrong');
    expect(renderMarkdown(ledger)).toContain('\\<b\\>\\|x\\\\u001b\\[2J\\*\\`\\\\n ×2');

    editTrace(dir, 'real/model-s1', ({ exchange }) => (exchange.durationMs += 500));
    expect(figureDifferences(ledger, await deriveLedger(dir))).toEqual([]);
    editTrace(dir, 'real/model-s1', ({ end }) => (end.ending = 'timeout'));
    const moved = figureDifferences(ledger, await deriveLedger(dir));
    expect(moved).toContainEqual({ cell: 'real', figure: 'errors', before: 0, after: 1 });
  });
});
