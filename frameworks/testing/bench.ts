import { startRecorder } from '../../recorder/recorder.js';
import { root } from '../../test/cli.js';
import { findFrameworks } from '../find.js';
import { createWorkerPool } from '../pool.js';
import { confine } from './confine.js';
import { startEndpoint } from './endpoint.js';

export const tools = [
  { name: 'look', description: 'Look at the order.', parameters: { type: 'object', properties: {} } },
  {
    name: 'note',
    description: 'Write a note.',
    parameters: {
      type: 'object',
      properties: { text: { type: 'string', description: 'The note.' }, count: { type: 'integer' } },
      required: ['text'],
    },
  },
];

export const resultsIn = (request) => request.messages.filter(({ role }) => role === 'tool').map(({ text }) => text);

/** A script that gives these replies in order, and then the last one for ever. */
export const replies =
  (...turns) =>
  (request) =>
    turns[request.messages.filter(({ role }) => role === 'assistant').length] ?? turns.at(-1);

/** One framework in a confined worker, with a recorder and an endpoint of its own. */
export async function startBench(name, project = root) {
  const entry = (await findFrameworks(project)).find((framework) => framework.name === name);
  if (!entry.versions) throw new Error(`${name} is not installed. Run: ${entry.install}`);
  const endpoint = await startEndpoint();
  const recorder = await startRecorder({ endpoint: { baseUrl: `http://127.0.0.1:${endpoint.port}` }, maxAttempts: 1 });
  const { framework, targets } = confine(entry, recorder.port);
  const pool = createWorkerPool({ graceMs: 60_000 });

  /** Runs a job against `script`, a `replay` or the endpoint's `reply`, and returns all that can be seen of it. */
  async function run({
    script,
    replay,
    reply,
    callTool = async () => 'ok',
    timeoutMs = 100_000,
    signal,
    wire = framework.wire,
    ...job
  }) {
    const requests = [];
    const calls = [];
    const channel = recorder.open({
      replay,
      script: script && ((request) => requests.push(request) && script(request)),
    });
    const result = await pool.run(
      framework,
      {
        prompt: 'Do the job.',
        tools,
        model: reply ? JSON.stringify(reply) : 'scripted',
        wire,
        baseUrl: channel.baseUrls[wire],
        token: channel.token,
        maxTurns: 5,
        ...job,
      },
      (tool, args) => calls.push([tool, args]) && callTool(tool, args),
      { timeoutMs, signal },
    );
    await channel.close();
    return { result, calls, requests, exchanges: channel.exchanges, fatal: channel.fatal };
  }

  return {
    run,
    targets,
    recorder: `127.0.0.1:${recorder.port}`,
    restart: () => pool.close(),
    async close() {
      await pool.close();
      await recorder.close();
      endpoint.close();
    },
  };
}
