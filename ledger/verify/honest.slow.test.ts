import { describe, expect, it } from 'vitest';
import { script as honest } from '../../cells/tasks/order-draft/script.js';
import { refuse, startEndpoint } from '../../harness/grid/testing/endpoint.js';
import { deriveLedger } from '../derive.js';
import { findingsOf, record } from '../testing/evidence.js';

const FRAMEWORKS = 'openai,anthropic,strands,langgraph,openai-agents,ai-sdk';
const [build, verify, deliver] = ['build_draft', 'verify_draft', 'deliver_draft'].map((name) => ({ name }));
const calls = (...toolCalls) => ({ toolCalls });
const done = { text: '  Verified and delivered.\n\n' };

/** What weak models do: the reply of each turn. */
const HABITS = [
  [done],
  [calls(build), calls(deliver), done],
  [calls(deliver), calls(verify), calls(build), calls(deliver), calls(verify), calls(deliver), calls(deliver), done],
  [{ text: 'All at once.', ...calls(build, verify, deliver) }, done],
  [calls(build, build), calls({ name: 'send_draft' }, verify), calls(deliver), done],
  [calls({ ...build, arguments: { draft: 'mine', n: 1 } }), calls({ ...verify, arguments: [1] }), calls(deliver), done],
  [calls(build), calls(verify), calls(deliver), { text: '' }, done],
  [calls(build), { text: 'The draft was ver', stop: 'length' }],
  [calls(build), { text: 'I cannot help with that.', stop: 'refusal' }],
  [calls(build), { ...calls(verify), stop: 'length' }, done],
  [calls(build), calls(verify), { text: '<think>Hm.</think>\nThought: done.\nFinal Answer: {"verified": true}' }],
  Array(20).fill(calls(build)),
];

/** Runs are made one at a time, and a request with no reply in it begins the next. */
function inTurn(habits) {
  let [run, turn] = [-1, 0];
  return ({ messages }) => {
    if (messages.every(({ role }) => role === 'user' || role === 'system')) [run, turn] = [run + 1, 0];
    return habits[run % habits.length][turn++] ?? done;
  };
}

async function recordOn(endpoint, seeds) {
  const { flags } = await startEndpoint(endpoint);
  const grid = ['--cells', 'swap_reported', '--frameworks', FRAMEWORKS, '--seeds', String(seeds)];
  const dir = await record(...grid, ...flags, '--concurrency', '1', '--max-turns', '9');
  return { dir, total: (await deriveLedger(dir)).total };
}

describe('an honest record passes, on every framework', () => {
  it('of a weak model', async () => {
    const { dir, total } = await recordOn({ script: inTurn(HABITS) }, HABITS.length);
    expect(await findingsOf(dir)).toBe('');
    expect(total).toMatchObject({ n: 6 * HABITS.length, endings: { turn_limit: expect.any(Number) } });
  });

  it('of an endpoint that sends broken arguments, repeats ids, refuses and hangs up', async () => {
    const spoils = [
      (text) => text.replace(/"arguments":"[^"]*"/, '"arguments":"{not json"'),
      (text) => text.replaceAll(/"arguments":"[^"]*"/g, '"arguments":""'),
      (text) => text.replaceAll(/"id":"(call|toolu)[^"]*"/g, '"id":"call_0"'),
      (text) => text.slice(0, text.length * 0.8),
    ];
    const meddle = ({ count, response, relay }) => {
      if (count % 23 === 0) return refuse(response, 400, 'The request is too long.');
      const spoil = spoils[count % 7];
      if (!spoil || (count % 7 === 3 && count % 2 === 0)) return false;
      relay(async (reply) => {
        const text = Buffer.concat(await reply.toArray()).toString();
        response.writeHead(200, { 'content-type': reply.headers['content-type'] }).end(spoil(text));
      });
      return true;
    };
    const { dir, total } = await recordOn({ script: honest, meddle }, 7);
    expect(await findingsOf(dir)).toBe('');
    expect(total.attempts).toBeGreaterThan(total.n);
    expect(total.errors).toBeGreaterThan(0);
  });
});
